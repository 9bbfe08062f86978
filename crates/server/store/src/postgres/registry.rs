//! A cluster's nodes and leases in PostgreSQL.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Address, Postgres, READ_PATIENCE, Session};
use crate::node_lease::{Claim, Registry};
use crate::{Error, Node, NodeId, NodeInfo, NodeLease, NodeList, RENEW_EVERY, Store, lock};

const LEASE: Duration = Duration::from_secs(6);
/// Renewals that are further apart than this may mean that the database was away for everyone.
const STEADY_GAP: Duration = Duration::from_secs(3);

struct Sessions {
    node: NodeId,
    renewals: Mutex<Renewals>,
    claims: Mutex<Session>,
}

struct Renewals {
    session: Session,
    last: Instant,
    steady_since: Instant,
}

impl Store {
    /// Joins a cluster as a node. A node that does not match the running ones is refused, unless they turn out to be dead.
    pub fn join(address: &Address, applicant: &NodeInfo) -> Result<Self, Error> {
        let (mut writer, mut seen) = (Postgres::migrated(address)?, Vec::new());
        let began = Instant::now();
        let (node, secret, is_first) = loop {
            const BEGIN: &str = "BEGIN; SELECT FROM holm.cluster FOR UPDATE";
            match writer.session.in_transaction(BEGIN, |session| apply(session, applicant, &mut seen, began))? {
                Some(admitted) => break admitted,
                None => std::thread::sleep(RENEW_EVERY / 2),
            }
        };
        writer.node = Some(node);
        let (session, now) = (|| Session::new(address, READ_PATIENCE), Instant::now());
        let renewals = Renewals { session: session(), last: now, steady_since: now }.into();
        let registry = Box::new(Sessions { node, renewals, claims: session().into() });
        let mut store = Self::assemble(writer, Some(Postgres::new(address, READ_PATIENCE)), node);
        store.node_lease = Some(NodeLease::new(node, secret, is_first, registry));
        Ok(store)
    }
}

/// Tries to join. Returns none while a mismatched node may yet prove dead. `seen` holds when each such node's lease was to end.
fn apply(
    session: &mut Session,
    applicant: &NodeInfo,
    seen: &mut Vec<(i64, String)>,
    began: Instant,
) -> Result<Option<(NodeId, String, bool)>, Error> {
    let (NodeInfo { name, address, url, build, world, has_broker, is_rolling }, lease) =
        (applicant, LEASE.as_secs_f64());
    // After a failover every lease has run out, so a node that was lately alive is given a moment to renew its own.
    const REAP: &str = "DELETE FROM holm.nodes
        WHERE greatest(expires, pg_postmaster_start_time() + make_interval(secs => $1)) < now()
            AND ($2 OR expires < now() - interval '10 minutes')";
    session.query(REAP, &[&lease, &(began.elapsed() > STEADY_GAP)])?;
    const OTHERS: &str = "SELECT id, expires::text, name, build, world, has_broker, expires < now() FROM holm.nodes";
    let others = session.query(OTHERS, &[])?;
    let mut must_wait = began.elapsed() <= STEADY_GAP && others.iter().any(|other| other.get(6));
    for other in &others {
        let [theirs, their_build, their_world] = [2, 3, 4].map(|column| other.get::<_, &str>(column));
        let [their_name, name] = [their_world, world].map(|world| world.rsplit_once(" (").map(|(name, _)| name));
        let why = if their_build != build {
            format!("runs Holm {their_build}, and this is {build}. All nodes must run the same executable")
        } else if their_world != world && !(*is_rolling && their_name == name) {
            format!(
                "serves {their_world}, and this one has {world}. All nodes must have the same files and --invite-only, \
                though with --rolling-update they can have different versions of one world"
            )
        } else if !has_broker || !other.get::<_, bool>(5) {
            "is using this database. Nodes can share one only if each is given --nats".into()
        } else {
            continue;
        };
        let (id, expires) = (other.get(0), other.get::<_, String>(1));
        match seen.iter().find(|(known, _)| *known == id) {
            Some(_) if *is_rolling && their_build != build => {}
            None if *is_rolling && their_build != build => {
                tracing::info!(node = theirs, "waiting for a node with another executable to stop");
                seen.push((id, expires));
            }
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

impl Registry for Sessions {
    fn claim(&self, mark: u64, keys: &[String]) -> Result<Claim, Error> {
        const CLAIM: &str = "SELECT * FROM holm.claim($1, $2, $3)";
        let row = lock(&self.claims).query_one(CLAIM, &[&(self.node.0 as i64), &(mark as i64), &keys])?;
        Ok(match row.get::<_, Option<i64>>(0) {
            Some(holder) => Claim::HeldBy(NodeId(holder as u64)),
            None => Claim::Granted { turn: row.get::<_, i64>(1) as u64 },
        })
    }

    fn take_over(&self, own_mark: u64, mark: u64) -> Result<(Vec<String>, u64), Error> {
        const TAKE_OVER: &str = "SELECT * FROM holm.take_over($1, $2, $3)";
        let [node, own_mark, mark] = [self.node.0, own_mark, mark].map(|number| number as i64);
        let row = lock(&self.claims).query_one(TAKE_OVER, &[&node, &own_mark, &mark])?;
        Ok((row.get(0), row.get::<_, i64>(1) as u64))
    }

    fn renew(&self, load: u64, is_draining: bool) -> Result<NodeList, Error> {
        const RENEW: &str =
            "UPDATE holm.nodes SET expires = now() + make_interval(secs => $2), load = $3, is_draining = $4
            WHERE id = $1 RETURNING id";
        const REAP: &str = "DELETE FROM holm.nodes
            WHERE id IN (SELECT id FROM holm.nodes WHERE expires < now() FOR UPDATE SKIP LOCKED) RETURNING name";
        const NODE_LIST: &str =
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
        let (rows, number) =
            (session.query(NODE_LIST, &[])?, |row: &tokio_postgres::Row, at| row.get::<_, i64>(at) as u64);
        let nodes = rows.iter().map(|row| Node {
            id: NodeId(number(row, 0)),
            name: row.get(1),
            address: row.get(2),
            url: row.get(3),
            load: number(row, 4),
            is_draining: row.get(5),
        });
        Ok(NodeList { nodes: nodes.collect(), newest: NodeId(rows.first().map_or(0, |row| number(row, 6))) })
    }

    fn holders(&self, start: &str) -> Result<Vec<(NodeId, String)>, Error> {
        const HOLDERS: &str = "SELECT node, substr(key, length($1) + 1) FROM holm.leases WHERE key >= $1 AND key < $1 || ':' ORDER BY node";
        let rows = lock(&self.claims).query(HOLDERS, &[&start])?;
        Ok(rows.iter().map(|row| (NodeId(row.get::<_, i64>(0) as u64), row.get(1))).collect())
    }

    fn set_world(&self, world: &str) -> Result<(), Error> {
        const SET_WORLD: &str = "UPDATE holm.nodes SET world = $2 WHERE id = $1";
        lock(&self.renewals).session.query(SET_WORLD, &[&(self.node.0 as i64), &world]).map(drop)
    }

    fn resign(&self) -> Result<(), Error> {
        lock(&self.renewals).session.query("DELETE FROM holm.nodes WHERE id = $1", &[&(self.node.0 as i64)]).map(drop)
    }
}

/// Returns the URL at which players can reach a node, if any node is running.
pub fn url_of_a_node(address: &Address) -> Result<Option<String>, Error> {
    let rows =
        Session::new(address, READ_PATIENCE).query("SELECT url FROM holm.nodes ORDER BY expires DESC LIMIT 1", &[])?;
    Ok(rows.first().map(|row| row.get(0)))
}
