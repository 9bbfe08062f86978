//! Brings each packet to the worker that has its connection, whose index is the first byte of the connection's id.
//!
//! A worker that reads another's packet passes it on. On Linux that is rare, since each has a socket of its own, and the kernel
//! chooses among them by that byte.

use std::io;
use std::net::UdpSocket;
use std::time::Duration;

use quinn_proto::{ConnectionId, ConnectionIdGenerator, EndpointConfig, RandomConnectionIdGenerator};

/// A client's own first id has at least eight bytes, so one of this length is ours.
const ID_BYTES: u8 = 7;
/// The bit of a packet's first byte that marks the long header of a handshake.
const LONG_HEADER: u8 = 0x80;

struct WorkerIds {
    worker: u8,
    random: RandomConnectionIdGenerator,
}

impl ConnectionIdGenerator for WorkerIds {
    fn generate_cid(&mut self) -> ConnectionId {
        let mut id = self.random.generate_cid();
        id[0] = self.worker;
        id
    }

    fn cid_len(&self) -> usize {
        ID_BYTES.into()
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}

pub(super) fn endpoint_config(worker: u8) -> EndpointConfig {
    let mut config = EndpointConfig::default();
    config.cid_generator(move || {
        Box::new(WorkerIds { worker, random: RandomConnectionIdGenerator::new(ID_BYTES.into()) })
    });
    config
}

/// Returns the index of the worker that has a packet's connection, or none for a client's first packets.
pub(super) fn worker_of(packet: &[u8]) -> Option<usize> {
    match *packet {
        [flags, worker, ..] if flags & LONG_HEADER == 0 => Some(worker.into()),
        // A long header has four bytes of version, and then the id's length.
        [_, _, _, _, _, ID_BYTES, worker, ..] => Some(worker.into()),
        _ => None,
    }
}

/// Returns a socket for each worker, all at the address of the first.
pub(super) fn share(first: UdpSocket, count: usize) -> io::Result<Vec<UdpSocket>> {
    #[cfg(target_os = "linux")]
    match bind_others(&first, count) {
        Ok(others) => return Ok(std::iter::once(first).chain(others).collect()),
        Err(error) => tracing::debug!(%error, "the workers share one UDP socket"),
    }
    (0..count).map(|_| first.try_clone()).collect()
}

/// The first socket was bound without the option that allows these, so a second server still finds the port taken.
#[cfg(target_os = "linux")]
fn bind_others(first: &UdpSocket, count: usize) -> io::Result<Vec<UdpSocket>> {
    use socket2::{Domain, SockRef, Socket, Type};

    let (address, mut others) = (first.local_addr()?, Vec::new());
    for _ in 1..count {
        SockRef::from(first).set_reuse_port(true)?;
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        socket.set_reuse_port(true)?;
        socket.bind(&address.into())?;
        steer(&socket)?;
        others.push(socket.into());
    }
    Ok(others)
}

/// Has the kernel give a handshake's packets to the first socket, and any other to the socket that its second byte names.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "no library that we use sets this option")]
fn steer(socket: &socket2::Socket) -> io::Result<()> {
    use libc::{BPF_A, BPF_ABS, BPF_B, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, sock_filter, sock_fprog};

    let step = |code: u32, k: u32| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let mut steps = [
        step(BPF_LD | BPF_B | BPF_ABS, 0),
        sock_filter { jf: 1, ..step(BPF_JMP | BPF_JSET | BPF_K, LONG_HEADER.into()) },
        step(BPF_RET | BPF_K, 0),
        step(BPF_LD | BPF_B | BPF_ABS, 1),
        step(BPF_RET | BPF_A, 0),
    ];
    let program = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let (descriptor, length) = (std::os::fd::AsRawFd::as_raw_fd(socket), size_of::<sock_fprog>() as libc::socklen_t);
    // SAFETY: the kernel copies the program and its steps during the call, and both outlive it.
    let result = unsafe {
        libc::setsockopt(
            descriptor,
            libc::SOL_SOCKET,
            libc::SO_ATTACH_REUSEPORT_CBPF,
            (&raw const program).cast(),
            length,
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_kernel_gives_each_packet_to_its_worker_and_the_port_stays_ours() {
        let sockets = share(UdpSocket::bind("127.0.0.1:0").unwrap(), 3).unwrap();
        let (address, client) = (sockets[0].local_addr().unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        for (packet, socket) in [([0x40, 2], 2), ([0x40, 1], 1), ([0x40, 0], 0), ([0xc0, 2], 0)] {
            client.send_to(&packet, address).unwrap();
            let mut received = [0; 2];
            sockets[socket].set_read_timeout(Some(Duration::from_secs(30))).unwrap();
            sockets[socket].recv(&mut received).unwrap();
            assert_eq!(received, packet);
        }
        assert!(UdpSocket::bind(address).is_err());
        let handshake = |id_bytes| worker_of(&[0xc0, 0, 0, 0, 1, id_bytes, 2, 0]);
        assert_eq!([worker_of(&[0x40, 2]), handshake(7), handshake(8)], [Some(2), Some(2), None]);
    }
}
