//! Players over WebTransport. Each worker has a QUIC endpoint of its own, which it drives in batches.

mod config;
mod congestion;
mod endpoint;
mod http3;
mod routing;
mod session;
mod udp;

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use quinn_proto::ServerConfig;

pub(crate) use self::endpoint::{Endpoint, SessionEvent, SessionKey};
pub use self::http3::{open_control_stream, read_stream, write_frame};
pub(crate) use self::udp::Packet;
pub use self::udp::bind_udp;
use crate::connection::Connection;
use crate::limiter::ConnectionLimiter;
use crate::worker::{Worker, Workers};

/// A certificate that is older than this is replaced when a page next asks for the offer.
const RENEWAL: Duration = Duration::from_secs(86_400);

/// What a page needs in order to connect.
#[derive(Clone)]
pub struct Offer {
    pub address: SocketAddr,
    pub certificate_hash: [u8; 32],
}

/// What the workers' endpoints share.
pub struct Listener {
    limiter: Arc<ConnectionLimiter>,
    public_url: Option<String>,
    accept: Box<dyn Fn(Connection) + Send + Sync>,
    address: SocketAddr,
    certificate: Mutex<Certificate>,
}

struct Certificate {
    config: Arc<ServerConfig>,
    hash: [u8; 32],
    made: Instant,
}

impl Listener {
    /// `accept` is given each new connection.
    pub fn new(
        address: SocketAddr,
        limiter: Arc<ConnectionLimiter>,
        public_url: Option<String>,
        accept: Box<dyn Fn(Connection) + Send + Sync>,
    ) -> io::Result<Arc<Self>> {
        Ok(Arc::new(Self { limiter, public_url, accept, address, certificate: Certificate::new()?.into() }))
    }

    /// Has the workers serve the socket.
    pub fn attach(self: &Arc<Self>, socket: UdpSocket, handles: &Workers, workers: &mut [Worker]) -> io::Result<()> {
        for (socket, worker) in routing::share(socket, workers.len())?.into_iter().zip(workers) {
            worker.add_endpoint(Endpoint::new(socket, Arc::clone(self), handles.clone(), worker.handle().index())?)?;
        }
        Ok(())
    }

    pub fn offer(&self) -> Offer {
        let mut certificate = self.certificate.lock();
        if certificate.made.elapsed() > RENEWAL {
            match Certificate::new() {
                Ok(renewed) => *certificate = renewed,
                Err(error) => tracing::warn!(%error, "cannot renew WebTransport's certificate"),
            }
        }
        Offer { address: self.address, certificate_hash: certificate.hash }
    }

    fn config(&self) -> Arc<ServerConfig> {
        Arc::clone(&self.certificate.lock().config)
    }
}

impl Certificate {
    fn new() -> io::Result<Self> {
        let (config, hash) = config::for_server().map_err(io::Error::other)?;
        Ok(Self { config: config.into(), hash, made: Instant::now() })
    }
}
