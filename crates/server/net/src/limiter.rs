//! Where a connection comes from, and whether there is room for it.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use holm_common::Throttle;
use holm_protocol::DisconnectReason;
use ipnet::IpNet;
use parking_lot::Mutex;

/// The rate at which one address may open connections, after a burst of twice as many as it may hold.
const OPENINGS_PER_SECOND: f32 = 200.0;
/// Joins have a lower rate, since each may save a new guest account.
const JOINS_PER_SECOND: f32 = 10.0;

/// Stands for loopback where that is the end of a tunnel, and so may be anyone.
pub const TUNNEL: IpAddr = IpAddr::V4(Ipv4Addr::UNSPECIFIED);
/// The key of a client that is on this machine, as far as can be told.
pub const THIS_MACHINE: &str = "this machine";

#[derive(Clone)]
pub struct ConnectionLimits {
    pub most_connections: usize,
    pub most_per_address: usize,
    pub trusted_proxies: Vec<IpNet>,
}

impl ConnectionLimits {
    pub const USUAL: Self = Self { most_connections: 20_000, most_per_address: 4000, trusted_proxies: Vec::new() };
}

impl Default for ConnectionLimits {
    fn default() -> Self {
        Self::USUAL
    }
}

pub struct ConnectionLimiter {
    rules: ConnectionLimits,
    tally: Mutex<Tally>,
}

struct Tally {
    open: usize,
    refused: u64,
    by_place: HashMap<String, usize>,
    openings: Throttle,
    joins: Throttle,
}

/// A connection counts for as long as this is kept.
pub struct Permit {
    limiter: Arc<ConnectionLimiter>,
    place: Option<String>,
}

impl ConnectionLimiter {
    pub fn new(rules: ConnectionLimits) -> Arc<Self> {
        let burst = 2.0 * rules.most_per_address as f32;
        let (openings, joins) = (Throttle::new(OPENINGS_PER_SECOND, burst), Throttle::new(JOINS_PER_SECOND, burst));
        Arc::new(Self { rules, tally: Tally { open: 0, refused: 0, by_place: HashMap::new(), openings, joins }.into() })
    }

    pub fn admit(self: &Arc<Self>, address: IpAddr, now: Instant) -> Result<Permit, DisconnectReason> {
        let (place, tally) = (self.limited_place(address), &mut *self.tally.lock());
        let is_crowded = place.as_ref().is_some_and(|place| {
            tally.by_place.get(place).is_some_and(|count| *count >= self.rules.most_per_address)
                || !tally.openings.take(place, now)
        });
        if is_crowded || tally.open >= self.rules.most_connections {
            tally.refused += 1;
            return Err(if is_crowded { DisconnectReason::Crowded } else { DisconnectReason::Busy });
        }
        tally.open += 1;
        if let Some(place) = &place {
            *tally.by_place.entry(place.clone()).or_default() += 1;
        }
        Ok(Permit { limiter: Arc::clone(self), place })
    }

    /// Applies the rate limit on joins to a connection that is to be a player's.
    pub fn allow_join(&self, address: IpAddr, now: Instant) -> Result<(), DisconnectReason> {
        let tally = &mut *self.tally.lock();
        let is_allowed = self.limited_place(address).is_none_or(|place| tally.joins.take(&place, now));
        tally.refused += u64::from(!is_allowed);
        is_allowed.then_some(()).ok_or(DisconnectReason::Crowded)
    }

    /// Each proxy adds its own peer to `X-Forwarded-For`, so the list is believed from its end for as long as
    /// it names proxies that are trusted. `lines` are that header's values.
    pub fn client_of<'a>(&self, peer: IpAddr, lines: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        let mut hops = lines.rev().flat_map(|line| line.rsplit(|byte| *byte == b',')).map(parse_hop);
        let mut client = peer.to_canonical();
        while self.is_proxy(client)
            && let Some(Some(hop)) = hops.next()
        {
            client = hop.to_canonical();
        }
        client
    }

    /// How many connections are open, and how many have been refused.
    pub fn counts(&self) -> (usize, u64) {
        let tally = self.tally.lock();
        (tally.open, tally.refused)
    }

    fn is_proxy(&self, address: IpAddr) -> bool {
        self.rules.trusted_proxies.iter().any(|network| network.contains(&address))
    }

    /// Returns the key by which bans and accounts know a client. Only one that is a client's own is written as an address,
    /// since a ban on any other would fall on everyone.
    pub fn key_of(&self, address: IpAddr) -> String {
        let address = address.to_canonical();
        if address == TUNNEL {
            "a tunnel".into()
        } else if address == Ipv4Addr::LOCALHOST || address == Ipv6Addr::LOCALHOST {
            THIS_MACHINE.into()
        } else if self.is_proxy(address) {
            format!("the proxy {address}")
        } else {
            address_key_of(address)
        }
    }

    /// Returns the key under which an address is limited. A trusted proxy has none, since its clients have their own.
    fn limited_place(&self, address: IpAddr) -> Option<String> {
        (!self.is_proxy(address.to_canonical())).then(|| address_key_of(address))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let tally = &mut *self.limiter.tally.lock();
        tally.open -= 1;
        if let Some(place) = self.place.take()
            && let Some(count @ 2..) = tally.by_place.remove(&place)
        {
            tally.by_place.insert(place, count - 1);
        }
    }
}

fn parse_hop(bytes: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(bytes).ok()?.trim();
    text.parse().ok().or_else(|| Some(text.parse::<SocketAddr>().ok()?.ip()))
}

/// IPv6 is keyed by its /64, since one home has all of that.
fn address_key_of(address: IpAddr) -> String {
    match address.to_canonical() {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("{}/64", Ipv6Addr::from_bits(address.to_bits() >> 64 << 64)),
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_forwarded_address_is_believed_only_as_far_as_the_proxies_are_trusted() {
        let limiter = ConnectionLimiter::new(ConnectionLimits {
            trusted_proxies: vec!["10.0.0.0/8".parse().unwrap()],
            ..ConnectionLimits::USUAL
        });
        for (peer, lines, client) in [
            ("192.0.2.1", &["192.0.2.7"][..], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["192.0.2.7"], "192.0.2.7"),
            ("10.0.0.1", &["192.0.2.66, 192.0.2.7:5000 ,10.0.0.2"], "192.0.2.7"),
            ("10.0.0.1", &["192.0.2.66", "[2001:db8::1]:80"], "2001:db8::1"),
            ("10.0.0.1", &["192.0.2.66, unknown"], "10.0.0.1"),
        ] {
            let found = limiter.client_of(peer.parse().unwrap(), lines.iter().map(|line| line.as_bytes()));
            assert_eq!(found.to_string(), client);
        }
    }

    #[test]
    fn an_address_may_join_in_a_burst_and_then_at_a_rate() {
        let (limiter, now) = (
            ConnectionLimiter::new(ConnectionLimits { most_per_address: 50, ..ConnectionLimits::USUAL }),
            Instant::now(),
        );
        let joins =
            |address: &str, now| (0..500).filter(|_| limiter.allow_join(address.parse().unwrap(), now).is_ok()).count();
        assert_eq!([joins("2001:db8::1", now), joins("2001:db8::2", now), joins("::1", now)], [100, 0, 100]);
        assert_eq!(joins("2001:db8::1", now + Duration::from_secs(2)), 20);
    }
}
