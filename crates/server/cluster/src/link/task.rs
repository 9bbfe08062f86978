//! Runs one link. All that is ready when it wakes goes out in one write, so a tick's snapshots for a node cost one.

use std::collections::HashMap;
use std::io;
use std::time::{Duration, Instant};

use holm_protocol::DisconnectReason;
use holm_store::NodeId;
use tokio::io::{AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::sync::oneshot;
use tokio::time::MissedTickBehavior;
use tokio_rustls::TlsStream;

use super::Request;
use super::packet::Packet;
use crate::Member;
use crate::relay::Relay;
use crate::relayed::RelayedPlayers;

const CHECK_EVERY: Duration = Duration::from_millis(500);
/// A link is given up after this many checks with nothing heard. Counting checks, and not time, spares the links of a node that
/// has itself been paused.
const MOST_SILENT_CHECKS: u32 = 20;
/// While more than this is unwritten, players' frames are left where they are, so that their maps skip them.
const BACKED_UP_BYTES: usize = 256 << 10;
const READ_BYTES: usize = 64 << 10;

pub(super) struct LinkTask {
    member: Member,
    node: NodeId,
    is_own_dial: bool,
    sender: UnboundedSender<Request>,
    requests: UnboundedReceiver<Request>,
    /// The clients that this node relays to the other, and the players that the other relays to this one.
    relay: Relay,
    relayed: RelayedPlayers,
    /// This node's calls that have yet to be answered, by number.
    calls: HashMap<u64, oneshot::Sender<Vec<u8>>>,
    last_call: u64,
    silent_checks: u32,
    unwritten: Vec<u8>,
}

impl LinkTask {
    pub(super) fn new(
        member: Member,
        node: NodeId,
        is_own_dial: bool,
        sender: UnboundedSender<Request>,
        requests: UnboundedReceiver<Request>,
    ) -> Self {
        let (relay, relayed) = (Relay::new(member.clone()), RelayedPlayers::new(member.clone()));
        let (calls, last_call, silent_checks, unwritten) = Default::default();
        Self { member, node, is_own_dial, sender, requests, relay, relayed, calls, last_call, silent_checks, unwritten }
    }

    /// Takes the result of the handshake, and returns when the link has ended.
    pub(super) async fn run(mut self, stream: io::Result<TlsStream<TcpStream>>) {
        if let Err(error) = async { self.carry(stream?).await }.await {
            tracing::debug!(node = %self.node, %error, "the link to a node has failed");
        }
        self.member.cluster.links.remove(self.node, &self.sender);
        self.requests.close();
        while let Ok(request) = self.requests.try_recv() {
            self.take_request(request);
        }
        let has_gone = self.member.cluster.node_list.lock().is_gone(self.node);
        self.relay.end_all(has_gone.then_some(DisconnectReason::Crashed));
    }

    async fn carry(&mut self, stream: TlsStream<TcpStream>) -> io::Result<()> {
        let (mut reader, mut writer) = tokio::io::split(stream);
        let (mut unread, mut is_flushed, mut checks) = (Vec::new(), true, tokio::time::interval(CHECK_EVERY));
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            unread.reserve(READ_BYTES);
            let has_room = self.unwritten.len() < BACKED_UP_BYTES;
            tokio::select! {
                length = reader.read_buf(&mut unread) => {
                    if length? == 0 {
                        return Ok(());
                    }
                    self.receive(&mut unread)?;
                }
                length = write_some(&mut writer, &self.unwritten), if !self.unwritten.is_empty() || !is_flushed => {
                    is_flushed = self.unwritten.is_empty();
                    self.unwritten.drain(..length?);
                }
                Some(request) = self.requests.recv() => self.take_request(request),
                () = self.relay.news(), if has_room => self.relay.pass_up(&mut self.unwritten, Instant::now()),
                () = self.relayed.news(), if has_room => self.relayed.pass_down(&mut self.unwritten),
                _ = checks.tick() => {
                    if !self.check()? {
                        return writer.shutdown().await;
                    }
                }
            }
        }
    }

    /// Deals with the whole packets in `unread`, and leaves the rest there.
    fn receive(&mut self, unread: &mut Vec<u8>) -> io::Result<()> {
        let mut rest = &unread[..];
        while let Some(packet) = Packet::read(&mut rest)? {
            match packet {
                Packet::Ping => {}
                Packet::Call(number, call) => {
                    let (member, sender) = (self.member.clone(), self.sender.clone());
                    tokio::spawn(async move { _ = sender.send(Request::Answer(number, member.reply(*call).await)) });
                }
                Packet::Answer(number, bytes) => {
                    if let Some(caller) = self.calls.remove(&number) {
                        caller.send(bytes.into()).ok();
                    }
                }
                Packet::Up(channel, up) => self.relayed.receive(channel, up, &mut self.unwritten),
                Packet::Down(channel, down) => self.relay.receive(channel, down, &mut self.unwritten),
            }
        }
        self.relay.submit();
        self.silent_checks = 0;
        unread.drain(..unread.len() - rest.len());
        Ok(())
    }

    fn take_request(&mut self, request: Request) {
        match request {
            Request::Call(_, caller) if caller.is_closed() => {}
            Request::Call(call, caller) => {
                self.last_call += 1;
                self.calls.insert(self.last_call, caller);
                Packet::Call(self.last_call, call).write(&mut self.unwritten);
            }
            Request::Answer(number, bytes) => Packet::Answer(number, &bytes).write(&mut self.unwritten),
            Request::Relay(client) => self.relay.add(*client, &mut self.unwritten),
        }
    }

    /// Returns whether the link is still needed.
    fn check(&mut self) -> io::Result<bool> {
        self.silent_checks += 1;
        if self.silent_checks > MOST_SILENT_CHECKS || self.member.cluster.node_list.lock().is_gone(self.node) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.calls.retain(|_, caller| !caller.is_closed());
        self.relay.give_up_on_unopened(&mut self.unwritten, Instant::now());
        // When both nodes have dialled, the newer closes its own link once it has finished with it. The older never uses it.
        let is_preferred = self.member.cluster.links.find(self.node).is_some_and(|it| it.same_channel(&self.sender));
        let is_idle = self.calls.is_empty() && self.requests.is_empty() && self.unwritten.is_empty();
        if self.is_own_dial && !is_preferred && is_idle && self.relay.is_empty() && self.relayed.is_empty() {
            return Ok(false);
        }
        Packet::Ping.write(&mut self.unwritten);
        Ok(true)
    }
}

/// Writes some of `bytes`. With none, it writes what TLS is still holding.
async fn write_some(writer: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<usize> {
    if bytes.is_empty() { writer.flush().await.map(|()| 0) } else { writer.write(bytes).await }
}
