//! A cluster's database for simulations: the same rules as those in PostgreSQL, in memory, with faults on request.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::backend::{Backend, Commit};
use crate::node_lease::{Claim, Registry};
use crate::sqlite::Database;
use crate::{Error, Node, NodeId, NodeLease, NodeList, Score, Serial, Store, Table, Time, lock};

#[derive(Clone)]
pub struct SimulatedDatabase(Arc<Mutex<State>>);

/// How one node's connection to the database is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Good,
    Unreachable,
    /// The node's writes and claims take effect, but it gets no answer to any of them.
    AnswersLost,
}

struct State {
    rows: Database,
    nodes: BTreeMap<NodeId, Node>,
    reach: BTreeMap<NodeId, Reach>,
    /// By key: the node and the mark.
    leases: BTreeMap<String, (NodeId, u64)>,
    /// The serial number of each node's last commit.
    saved: BTreeMap<NodeId, Serial>,
    newest: NodeId,
    turns: u64,
}

struct Connection {
    database: SimulatedDatabase,
    node: NodeId,
}

impl SimulatedDatabase {
    pub fn new() -> Result<Self, Error> {
        let (nodes, reach, leases, saved, newest) = Default::default();
        Ok(Self(Arc::new(State { rows: Database::in_memory()?, nodes, reach, leases, saved, newest, turns: 0 }.into())))
    }

    /// Joins the cluster as a new node.
    pub fn join(&self) -> Result<Store, Error> {
        let mut state = lock(&self.0);
        let (id, is_first) = (NodeId(state.rows.count_start()?), state.nodes.is_empty());
        let (name, address, url) = (format!("node {id}"), String::new(), String::new());
        state.nodes.insert(id, Node { id, name, address, url, load: 0, is_draining: false });
        state.newest = id;
        let connect = || Connection { database: self.clone(), node: id };
        let mut store = Store::assemble(connect(), Some(connect()), id);
        store.node_lease = Some(NodeLease::new(id, String::new(), is_first, Box::new(connect())));
        Ok(store)
    }

    /// Opens a store for looking at what has been committed.
    pub fn visit(&self) -> Store {
        Store::assemble(Connection { database: self.clone(), node: NodeId::default() }, None, NodeId::default())
    }

    pub fn set_reach(&self, node: NodeId, reach: Reach) {
        lock(&self.0).reach.insert(node, reach);
    }

    /// Removes a node and its leases, as when its own lease has run out.
    pub fn give_up(&self, node: NodeId) {
        let mut state = lock(&self.0);
        state.nodes.remove(&node);
        state.leases.retain(|_, (holder, _)| *holder != node);
    }
}

impl Connection {
    fn read(&self) -> Result<MutexGuard<'_, State>, Error> {
        let state = lock(&self.database.0);
        if state.reach.get(&self.node) == Some(&Reach::Unreachable) { Err(unreachable()) } else { Ok(state) }
    }

    fn write<T>(&self, change: impl FnOnce(&mut State) -> Result<T, Error>) -> Result<T, Error> {
        let mut state = self.read()?;
        if !state.nodes.contains_key(&self.node) {
            return Err(Error::Deposed);
        }
        let result = change(&mut state);
        if state.reach.get(&self.node) == Some(&Reach::AnswersLost) { Err(unreachable()) } else { result }
    }
}

fn unreachable() -> Error {
    Error::Unreachable("the simulation".into(), "no answer".into())
}

impl Backend for Connection {
    fn count_start(&mut self) -> Result<u64, Error> {
        self.read()?.rows.count_start()
    }

    fn get(&mut self, table: Table, key: &str) -> Result<Option<String>, Error> {
        self.read()?.rows.get(table, key)
    }

    fn list(&mut self, table: Table, most: usize, now: Time) -> Result<BTreeMap<String, String>, Error> {
        self.read()?.rows.list(table, most, now)
    }

    fn keys_from(&mut self, table: Table, from: &str, most: usize) -> Result<Vec<String>, Error> {
        self.read()?.rows.keys_from(table, from, most)
    }

    fn rows_from(&mut self, table: Table, from: &str, most: usize) -> Result<Vec<(String, String)>, Error> {
        self.read()?.rows.rows_from(table, from, most)
    }

    fn top(&mut self, board: &str, is_lowest_first: bool, most: usize) -> Result<Vec<(String, String)>, Error> {
        self.read()?.rows.top(board, is_lowest_first, most)
    }

    fn count_scores(&mut self, score: &Score, is_lowest_first: bool) -> Result<[u64; 2], Error> {
        self.read()?.rows.count_scores(score, is_lowest_first)
    }

    fn commit(&mut self, commit: &Commit) -> Result<(), Error> {
        self.write(|state| {
            if state.saved.insert(self.node, commit.serial) == Some(commit.serial) {
                return Ok(());
            }
            state.leases.retain(|_, (node, mark)| *node != self.node || !commit.released.contains(mark));
            state.rows.commit(commit)
        })
    }

    fn sweep(&mut self, now: Time) -> Result<(), Error> {
        self.read()?.rows.sweep(now)
    }
}

impl Registry for Connection {
    fn claim(&self, mark: u64, keys: &[String]) -> Result<Claim, Error> {
        self.write(|state| {
            let mut holders = keys.iter().filter_map(|key| state.leases.get(key)).map(|(node, _)| *node);
            if let Some(holder) = holders.find(|node| *node != self.node) {
                return Ok(Claim::HeldBy(holder));
            }
            state.leases.extend(keys.iter().map(|key| (key.clone(), (self.node, mark))));
            state.turns += 1;
            Ok(Claim::Granted { turn: state.turns })
        })
    }

    fn take_over(&self, own_mark: u64, mark: u64) -> Result<(Vec<String>, u64), Error> {
        self.write(|state| {
            let mut keys = Vec::new();
            for (key, lease) in state.leases.iter_mut().filter(|(_, lease)| [mark, own_mark].contains(&lease.1)) {
                *lease = (self.node, own_mark);
                keys.push(key.clone());
            }
            state.turns += 1;
            Ok((keys, state.turns))
        })
    }

    fn holders(&self, start: &str) -> Result<Vec<(NodeId, String)>, Error> {
        let state = self.read()?;
        let rests =
            state.leases.iter().filter_map(|(key, (node, _))| Some((*node, key.strip_prefix(start)?.to_owned())));
        let mut holders: Vec<_> = rests.filter(|(_, rest)| rest.as_str() < ":").collect();
        holders.sort();
        Ok(holders)
    }

    fn renew(&self, load: u64, is_draining: bool) -> Result<NodeList, Error> {
        self.write(|state| {
            if let Some(node) = state.nodes.get_mut(&self.node) {
                (node.load, node.is_draining) = (load, is_draining);
            }
            Ok(NodeList { nodes: state.nodes.values().cloned().collect(), newest: state.newest })
        })
    }

    /// A simulated node is never compared with the others.
    fn set_world(&self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    fn resign(&self) -> Result<(), Error> {
        drop(self.read()?);
        self.database.give_up(self.node);
        Ok(())
    }
}
