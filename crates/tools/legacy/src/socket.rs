//! WebSockets that carry text, within the server's limits.

use std::net::IpAddr;
use std::rc::Rc;
use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use holm_protocol::DisconnectReason;
use holm_server::{Endpoint, Permit, TokenBucket};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::Request;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message, Utf8Bytes};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(15);
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
const PROBE_AFTER: Duration = Duration::from_secs(10);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// The limit for one port. Each client is sent all that the others do, so the work grows with the square of their number.
const MOST_CLIENTS: usize = 256;
/// At most this many connections at once are told why they are refused, each within `REFUSAL_TIMEOUT`.
const MOST_REFUSALS: usize = 64;
const REFUSAL_TIMEOUT: Duration = Duration::from_secs(2);
const MESSAGE_BURST: f32 = 4000.0;
const BYTES_PER_SECOND: f32 = (1 << 20) as f32;
const MOST_REASON_BYTES: usize = 120;

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) message_bytes: usize,
    pub(crate) messages_per_second: f32,
}

/// Why a conversation is over.
pub(crate) enum CloseCause {
    /// The client has closed it.
    Left,
    Lost,
    /// The server refuses the client, with this reason for it.
    Refused(String),
}

impl From<DisconnectReason> for CloseCause {
    fn from(reason: DisconnectReason) -> Self {
        Self::Refused(reason.to_string())
    }
}

pub(crate) struct Socket {
    stream: WebSocketStream<TcpStream>,
    pub(crate) address: IpAddr,
    messages: TokenBucket,
    bytes: TokenBucket,
    last_heard: Instant,
    has_probed: bool,
}

/// Any path and any origin is accepted: these clients are pages of other sites, and carry no credentials.
pub(crate) async fn serve<Conversation: Future<Output = ()> + 'static>(
    listener: Option<std::net::TcpListener>,
    endpoint: Endpoint,
    limits: Limits,
    converse: impl Fn(Socket) -> Conversation + 'static,
) -> Option<()> {
    let (listener, converse, seats, refusals) =
        (TcpListener::from_std(listener?).ok()?, Rc::new(converse), Rc::new(()), Rc::new(()));
    loop {
        let Ok((tcp, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(250)).await;
            continue;
        };
        let ticket = if Rc::strong_count(&seats) > MOST_CLIENTS {
            Err(DisconnectReason::Busy)
        } else {
            endpoint.admit(peer.ip())
        };
        let (seat, patience) = match ticket {
            Ok(_) => (Rc::clone(&seats), HANDSHAKE_TIMEOUT),
            Err(_) if Rc::strong_count(&refusals) > MOST_REFUSALS => continue,
            Err(_) => (Rc::clone(&refusals), REFUSAL_TIMEOUT),
        };
        let (endpoint, converse) = (endpoint.clone(), Rc::clone(&converse));
        tokio::task::spawn_local(async move {
            let socket = timeout(patience, Socket::open(tcp, peer.ip(), &endpoint, limits)).await.ok()??;
            let is_forwarded = socket.address != peer.ip().to_canonical();
            let ticket: Result<Permit, _> =
                ticket.and_then(|own| if is_forwarded { endpoint.admit(socket.address) } else { Ok(own) });
            match ticket {
                Ok(_ticket) => converse(socket).await,
                Err(reason) => socket.close(reason.into()).await,
            }
            drop(seat);
            Some(())
        });
    }
}

impl Socket {
    async fn open(tcp: TcpStream, peer: IpAddr, endpoint: &Endpoint, limits: Limits) -> Option<Self> {
        tcp.set_nodelay(true).ok();
        let (most, mut address) = (Some(limits.message_bytes), peer);
        let config = WebSocketConfig::default().read_buffer_size(4096).max_frame_size(most).max_message_size(most);
        let note_address = |request: &Request, response| {
            address =
                endpoint.client_of(peer, request.headers().get_all("x-forwarded-for").iter().map(|it| it.as_bytes()));
            Ok(response)
        };
        let stream = tokio_tungstenite::accept_hdr_async_with_config(tcp, note_address, Some(config)).await.ok()?;
        let now = Instant::now();
        let messages = TokenBucket::new(limits.messages_per_second, MESSAGE_BURST, now);
        let bytes = TokenBucket::new(BYTES_PER_SECOND, BYTES_PER_SECOND, now);
        Some(Self { stream, address, messages, bytes, last_heard: now, has_probed: false })
    }

    /// This future may be cancelled without losing a message.
    pub(crate) async fn receive(&mut self) -> Result<Utf8Bytes, CloseCause> {
        loop {
            let deadline = self.last_heard + if self.has_probed { GIVE_UP_AFTER } else { PROBE_AFTER };
            let message = match timeout_at(deadline.into(), self.stream.next()).await {
                Ok(Some(Ok(message))) => message,
                Ok(Some(Err(Error::Capacity(_)))) => {
                    return Err(CloseCause::Refused("That message is too long.".into()));
                }
                Ok(_) => return Err(CloseCause::Lost),
                Err(_) if std::mem::replace(&mut self.has_probed, true) => return Err(DisconnectReason::Silent.into()),
                Err(_) => {
                    self.write([Message::Ping(Default::default())]).await?;
                    continue;
                }
            };
            (self.last_heard, self.has_probed) = (Instant::now(), false);
            if !self.messages.take(self.last_heard) || !self.bytes.take_many(message.len() as f32, self.last_heard) {
                return Err(DisconnectReason::TooFast.into());
            }
            match message {
                Message::Text(text) => return Ok(text),
                Message::Ping(_) | Message::Pong(_) => {}
                Message::Close(_) => return Err(CloseCause::Left),
                Message::Binary(_) | Message::Frame(_) => return Err(DisconnectReason::Malformed.into()),
            }
        }
    }

    pub(crate) async fn send(
        &mut self,
        texts: impl IntoIterator<Item = impl Into<Utf8Bytes>>,
    ) -> Result<(), CloseCause> {
        self.write(texts.into_iter().map(Message::text)).await
    }

    pub(crate) async fn close(mut self, cause: CloseCause) {
        let frame = match cause {
            CloseCause::Refused(why) => {
                tracing::debug!(why, "closed a connection of an older protocol");
                let reason = why[..why.floor_char_boundary(MOST_REASON_BYTES)].into();
                Some(CloseFrame { code: CloseCode::Policy, reason })
            }
            CloseCause::Left | CloseCause::Lost => None,
        };
        let part = async {
            self.stream.close(frame).await.ok();
            self.stream.flush().await.ok();
            // Closing with anything unread would reset the connection, and lose the reason.
            tokio::io::AsyncWriteExt::shutdown(self.stream.get_mut()).await.ok();
            tokio::io::copy(self.stream.get_mut(), &mut tokio::io::sink()).await.ok();
        };
        timeout(REFUSAL_TIMEOUT, part).await.ok();
    }

    async fn write(&mut self, messages: impl IntoIterator<Item = Message>) -> Result<(), CloseCause> {
        let write = async {
            for message in messages {
                self.stream.feed(message).await?;
            }
            self.stream.flush().await
        };
        timeout(WRITE_TIMEOUT, write).await.map_err(|_| DisconnectReason::TooSlow)?.map_err(|_| CloseCause::Lost)
    }
}
