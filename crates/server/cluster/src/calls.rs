//! What one node asks of another directly. Each call is a TCP connection, and one that brings a player stays open.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::secrets;
use holm_instance::{Services, Status};
use holm_net::{Connection, WebSocketLink};
use holm_protocol::{decode, encode};
use holm_store::NodeId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::Member;
use crate::handover::Handover;
use crate::placement::Request;

const PATIENCE: Duration = Duration::from_secs(3);
/// This is larger than any handover, and than the positions of all the players in the fullest map.
const MOST_BYTES: u32 = 8 << 20;
const MOST_AT_ONCE: usize = 1024;

#[derive(Serialize, Deserialize)]
pub(crate) enum Call {
    Reserve(Request),
    Cancel {
        ticket: String,
    },
    Take(Box<Handover>),
    Status {
        surveyed: Option<u64>,
    },
    /// After either of these two, the connection carries a player's frames.
    Visitor {
        address: String,
    },
    Arrival {
        ticket: String,
    },
}

impl Member {
    /// None if that node cannot be reached, or does not answer in time.
    pub(crate) async fn ask<Answer: DeserializeOwned>(&self, node: NodeId, call: &Call) -> Option<Answer> {
        match &self.cluster.simulated {
            Some(network) => decode(&timeout(PATIENCE, network.call(node, call)).await.ok()??).ok(),
            None => self.open(node, call).await.map(|(answer, _)| answer),
        }
    }

    pub(crate) async fn open<Answer: DeserializeOwned>(
        &self,
        node: NodeId,
        call: &Call,
    ) -> Option<(Answer, TcpStream)> {
        let address = self.cluster.node_list.lock().find(node)?.address.clone();
        let exchange = async {
            let mut stream = TcpStream::connect(&address).await?;
            stream.set_nodelay(true)?;
            stream.write_all(&[self.password(node).as_bytes(), &frame(&encode(call))].concat()).await?;
            Ok((read(&mut stream).await?, stream))
        };
        let result: io::Result<_> = timeout(PATIENCE, exchange).await.unwrap_or(Err(io::ErrorKind::TimedOut.into()));
        result.inspect_err(|error| tracing::debug!(address, %error, "a node does not answer")).ok()
    }

    pub(crate) async fn answer_calls(&self, listener: TcpListener) -> io::Result<()> {
        let (listener, room) = (tokio::net::TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MOST_AT_ONCE)));
        loop {
            let permit = Arc::clone(&room).acquire_owned().await;
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let member = self.clone();
            tokio::spawn(async move { drop((timeout(PATIENCE, member.answer(stream)).await, permit)) });
        }
    }

    async fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let expected = self.password(self.cluster.id);
        let mut given = vec![0; expected.len()];
        stream.read_exact(&mut given).await?;
        // Hashes are compared, so that the time taken reveals nothing about the password.
        if secrets::hash(&String::from_utf8_lossy(&given)) != secrets::hash(&expected) {
            return Ok(());
        }
        stream.set_nodelay(true)?;
        let into_link = async |mut stream: TcpStream| {
            stream.write_all(&frame(&[])).await?;
            WebSocketLink::new(stream.into_std()?, None, Vec::new(), None).map(Box::new)
        };
        let answer = match read(&mut stream).await? {
            Call::Visitor { address } => {
                let mut connection = Connection::new(into_link(stream).await?, address, Instant::now());
                connection.is_relayed = true;
                self.services.lobby.accept(connection);
                return Ok(());
            }
            Call::Arrival { ticket } => return into_link(stream).await.map(|link| self.receive(&ticket, link, true)),
            call => self.reply(call).await,
        };
        stream.write_all(&frame(&answer)).await
    }

    /// Answers a call that brings no player.
    pub(crate) async fn reply(&self, call: Call) -> Vec<u8> {
        match call {
            Call::Reserve(request) => encode(&self.reserve_for_another(request).await),
            Call::Cancel { ticket } => encode(&drop(self.cluster.reservations.redeem(&ticket))),
            Call::Take(handover) => encode(&self.run_blocking(|member| member.take(*handover)).await.flatten()),
            Call::Status { surveyed } => {
                let Services { instances, store, script_log, .. } = &*self.services;
                encode(&Status::of(instances, store, script_log, surveyed).await)
            }
            Call::Visitor { .. } | Call::Arrival { .. } => Vec::new(),
        }
    }

    /// Each node has its own password, so a call that was meant for an earlier node at the same address is refused.
    fn password(&self, node: NodeId) -> String {
        secrets::hash(&format!("{} {node}", self.cluster.secret))
    }
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes()[..], bytes].concat()
}

async fn read<T: DeserializeOwned>(stream: &mut TcpStream) -> io::Result<T> {
    let length = Some(stream.read_u32().await?).filter(|length| *length <= MOST_BYTES);
    let mut bytes = vec![0; length.ok_or(io::ErrorKind::InvalidData)? as usize];
    stream.read_exact(&mut bytes).await?;
    decode(&bytes).map_err(io::Error::other)
}
