//! One worker's UDP socket, which is read and written in batches.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use bytes::BytesMut;
use quinn_proto::Transmit;
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};

/// The kernel gives no more than its own limit, which on Linux is `net.core.rmem_max` and `wmem_max`.
const WANTED_BUFFER_BYTES: usize = 4 << 20;
/// No packet that QUIC accepts is longer.
const MOST_PACKET_BYTES: usize = 1500;

pub(crate) struct Packet {
    pub(super) from: SocketAddr,
    pub(super) to: Option<IpAddr>,
    pub(super) bytes: BytesMut,
}

pub(super) struct Udp {
    pub(super) socket: mio::net::UdpSocket,
    state: UdpSocketState,
    received: Vec<u8>,
    /// The packets that wait to be sent, and their bytes end to end.
    unsent: Vec<Transmit>,
    unsent_bytes: Vec<u8>,
}

/// Binds a socket, and checks that the system has the options that QUIC needs. Wine, for one, does not.
pub fn bind_udp(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind(address)?;
    UdpSocketState::new((&socket).into())?;
    Ok(socket)
}

impl Udp {
    pub(super) fn new(socket: UdpSocket) -> io::Result<Self> {
        let state = UdpSocketState::new((&socket).into())?;
        state.set_recv_buffer_size((&socket).into(), WANTED_BUFFER_BYTES).ok();
        state.set_send_buffer_size((&socket).into(), WANTED_BUFFER_BYTES).ok();
        // The kernel may join one sender's packets in a buffer.
        let received = vec![0; BATCH_SIZE * state.gro_segments() * MOST_PACKET_BYTES];
        let socket = mio::net::UdpSocket::from_std(socket);
        Ok(Self { socket, state, received, unsent: Vec::new(), unsent_bytes: Vec::new() })
    }

    /// Reads one batch into `packets`. Returns whether the socket may hold more.
    pub(super) fn receive(&mut self, packets: &mut Vec<Packet>) -> bool {
        let (buffer_bytes, mut metas) = (self.received.len() / BATCH_SIZE, [RecvMeta::default(); BATCH_SIZE]);
        let mut chunks = self.received.chunks_mut(buffer_bytes);
        let mut buffers = [(); BATCH_SIZE].map(|()| IoSliceMut::new(chunks.next().unwrap_or_default()));
        let count = match self.socket.try_io(|| self.state.recv((&self.socket).into(), &mut buffers, &mut metas)) {
            Ok(count) => count,
            // Any other error is the echo of an earlier packet that could not be delivered.
            Err(error) => return error.kind() != io::ErrorKind::WouldBlock,
        };
        for (meta, buffer) in metas.iter().zip(&buffers).take(count) {
            for bytes in buffer[..meta.len].chunks(meta.stride.max(1)) {
                packets.push(Packet { from: meta.addr, to: meta.dst_ip, bytes: bytes.into() });
            }
        }
        count == BATCH_SIZE
    }

    /// Queues the packet that is in `bytes`, and empties that.
    pub(super) fn queue(&mut self, transmit: Transmit, bytes: &mut Vec<u8>) {
        self.unsent_bytes.extend_from_slice(&bytes[..transmit.size]);
        self.unsent.push(transmit);
        bytes.clear();
    }

    /// A packet that the kernel will not take is lost, as on any network.
    pub(super) fn send_queued(&mut self) {
        let mut rest = &self.unsent_bytes[..];
        for Transmit { destination, size, src_ip, .. } in self.unsent.drain(..) {
            let contents = rest.split_off(..size).unwrap_or_default();
            let transmit = quinn_udp::Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
            self.state.send((&self.socket).into(), &transmit).ok();
        }
        self.unsent_bytes.clear();
    }
}
