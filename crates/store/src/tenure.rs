//! A node's membership of a cluster. All its leases last as long as that does, so one renewal keeps them all.

use std::collections::HashMap;
use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::postgres::{Postgres, READ_PATIENCE, Session};
use crate::{Address, Error, Store, lock};

pub const RENEW_EVERY: Duration = Duration::from_millis(500);
const LEASE: Duration = Duration::from_secs(6);
/// Renewals that are further apart than this may mean that the database was away for everyone.
const STEADY_GAP: Duration = Duration::from_secs(3);

/// The number of a start, so a node that comes back is another node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

impl NodeId {
    /// The one that made an id.
    pub fn of(id: u64) -> Self {
        Self(id >> 32)
    }

    pub fn first_id(self) -> u64 {
        self.0 << 32
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[derive(Clone, Default)]
pub struct Applicant {
    pub name: String,
    /// Where other nodes reach it.
    pub address: String,
    /// Where players reach it.
    pub url: String,
    /// These two must be the same for all.
    pub build: String,
    pub world: String,
    /// Without one it must be the only node.
    pub has_broker: bool,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: NodeId,
    pub name: String,
    pub address: String,
    pub url: String,
    pub load: u64,
    pub is_draining: bool,
}

#[derive(Clone, Default)]
pub struct Roll {
    pub nodes: Vec<Node>,
    /// Any later one has joined since.
    newest: NodeId,
}

impl Roll {
    pub fn find(&self, id: NodeId) -> Option<&Node> {
        self.nodes.iter().find(|node| node.id == id)
    }

    pub fn is_gone(&self, id: NodeId) -> bool {
        id <= self.newest && self.find(id).is_none()
    }
}

pub struct Tenure {
    pub node: NodeId,
    /// Only those who can read the database know it.
    pub secret: String,
    /// Whether there were no others when it joined.
    pub is_first: bool,
    renewals: Mutex<Renewals>,
    pub(crate) claims: Mutex<Session>,
    /// The keys of the holds that exist now, with their marks. Any other lease of this node is on its way out, and may be claimed again.
    pub(crate) held: Mutex<HashMap<String, u64>>,
}

struct Renewals {
    session: Session,
    last: Instant,
    steady_since: Instant,
}

impl Store {
    /// As a node. One that differs from those that are there is refused, unless they turn out to be dead.
    pub fn join(address: &Address, applicant: &Applicant) -> Result<Self, Error> {
        let (mut writer, mut seen) = (Postgres::migrated(address)?, Vec::new());
        let (node, secret, is_first) = loop {
            const BEGIN: &str = "BEGIN; SELECT FROM holm.cluster FOR UPDATE";
            match writer.session.in_transaction(BEGIN, |session| apply(session, applicant, &mut seen))? {
                Some(admitted) => break admitted,
                None => std::thread::sleep(RENEW_EVERY / 2),
            }
        };
        writer.node = Some(node);
        let (session, now) = (|| Session::new(address, READ_PATIENCE), Instant::now());
        let renewals = Renewals { session: session(), last: now, steady_since: now }.into();
        let (claims, held) = (session().into(), Mutex::default());
        let mut store = Self::assemble(writer, Some(Postgres::new(address, READ_PATIENCE)), node);
        store.tenure = Some(Tenure { node, secret, is_first, renewals, claims, held });
        Ok(store)
    }

    /// None unless it has joined a cluster.
    pub fn tenure(&self) -> Option<&Tenure> {
        self.tenure.as_ref()
    }
}

/// None while a node that differs may be dead. `seen` has when the lease of each such node was to end.
fn apply(
    session: &mut Session,
    applicant: &Applicant,
    seen: &mut Vec<(i64, String)>,
) -> Result<Option<(NodeId, String, bool)>, Error> {
    let (Applicant { name, address, url, build, world, has_broker }, lease) = (applicant, LEASE.as_secs_f64());
    const REAP: &str = "DELETE FROM holm.nodes
        WHERE greatest(expires, pg_postmaster_start_time() + make_interval(secs => $1)) < now()";
    session.query(REAP, &[&lease])?;
    let others = session.query("SELECT id, expires::text, name, build, world, has_broker FROM holm.nodes", &[])?;
    let mut must_wait = false;
    for other in &others {
        let [theirs, their_build, their_world] = [2, 3, 4].map(|column| other.get::<_, &str>(column));
        let why = if their_build != build {
            format!("runs Holm {their_build}, and this is {build}. All nodes must run the same executable")
        } else if their_world != world {
            format!(
                "serves {their_world}, and this one has {world}. All nodes must have the same files and --invite-only"
            )
        } else if !has_broker || !other.get::<_, bool>(5) {
            "is using this database. Nodes can share one only if each is given --nats".into()
        } else {
            continue;
        };
        let (id, expires) = (other.get(0), other.get::<_, String>(1));
        match seen.iter().find(|(known, _)| *known == id) {
            Some((_, before)) if *before != expires => {
                return Err(Error::Refused(format!("the node `{theirs}` {why}")));
            }
            Some(_) => {}
            None => seen.push((id, expires)),
        }
        must_wait = true;
    }
    if must_wait {
        return Ok(None);
    }
    const ADMIT: &str = "WITH start AS (UPDATE holm.cluster SET starts = starts + 1 RETURNING starts, secret),
        node AS (INSERT INTO holm.nodes SELECT starts, $1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7) FROM start)
        TABLE start";
    let row = session.query_one(ADMIT, &[name, address, url, build, world, has_broker, &lease])?;
    Ok(Some((NodeId(row.get::<_, i64>(0) as u64), row.get(1), others.is_empty())))
}

impl Tenure {
    /// Call every [`RENEW_EVERY`]. It also ends the membership of any node that has not done so.
    pub fn renew(&self, load: u64, is_draining: bool) -> Result<Roll, Error> {
        const RENEW: &str =
            "UPDATE holm.nodes SET expires = now() + make_interval(secs => $2), load = $3, is_draining = $4
            WHERE id = $1 RETURNING id";
        const REAP: &str = "DELETE FROM holm.nodes
            WHERE id IN (SELECT id FROM holm.nodes WHERE expires < now() FOR UPDATE SKIP LOCKED) RETURNING name";
        const ROLL: &str =
            "SELECT id, name, address, url, load, is_draining, starts FROM holm.nodes, holm.cluster ORDER BY id";
        let Renewals { session, last, steady_since } = &mut *lock(&self.renewals);
        let renewed =
            session.query(RENEW, &[&(self.node.0 as i64), &LEASE.as_secs_f64(), &(load as i64), &is_draining]);
        if renewed.is_err() || last.elapsed() > STEADY_GAP {
            *steady_since = Instant::now();
        }
        renewed?.pop().ok_or(Error::Deposed)?;
        *last = Instant::now();
        // After an outage every lease has run out, and the others get as long as ever to renew theirs.
        if steady_since.elapsed() > LEASE {
            for row in session.query(REAP, &[])? {
                tracing::warn!(node = row.get::<_, &str>(0), "a node has not renewed its lease, and is given up");
            }
        }
        let (rows, number) = (session.query(ROLL, &[])?, |row: &tokio_postgres::Row, at| row.get::<_, i64>(at) as u64);
        let nodes = rows.iter().map(|row| Node {
            id: NodeId(number(row, 0)),
            name: row.get(1),
            address: row.get(2),
            url: row.get(3),
            load: number(row, 4),
            is_draining: row.get(5),
        });
        Ok(Roll { nodes: nodes.collect(), newest: NodeId(rows.first().map_or(0, |row| number(row, 6))) })
    }

    /// The holders of the keys that are `start`, or `start` and a number, each with the rest of its key.
    pub fn holders(&self, start: &str) -> Result<Vec<(NodeId, String)>, Error> {
        const HOLDERS: &str = "SELECT node, substr(key, length($1) + 1) FROM holm.leases WHERE key >= $1 AND key < $1 || ':' ORDER BY node";
        let rows = lock(&self.claims).query(HOLDERS, &[&start])?;
        Ok(rows.iter().map(|row| (NodeId(row.get::<_, i64>(0) as u64), row.get(1))).collect())
    }

    /// Frees all its leases at once. Nothing more can be saved.
    pub fn resign(&self) -> Result<(), Error> {
        lock(&self.renewals).session.query("DELETE FROM holm.nodes WHERE id = $1", &[&(self.node.0 as i64)]).map(drop)
    }
}

/// Where players can come, if any node is running.
pub fn url_of_a_node(address: &Address) -> Result<Option<String>, Error> {
    let rows =
        Session::new(address, READ_PATIENCE).query("SELECT url FROM holm.nodes ORDER BY expires DESC LIMIT 1", &[])?;
    Ok(rows.first().map(|row| row.get(0)))
}
