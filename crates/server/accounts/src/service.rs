//! The handle through which any thread queues an account task, and that task's view of the server.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use holm_common::clock::Clock;
use holm_documents::Documents;
use holm_social::{AccountId, Directory, Social};
use holm_store::{LeaseSet, NodeId, Role, Row, Staff, Store, Time};
use holm_world::LiveWorld;
use http::StatusCode;

use crate::refusal::{AccountResult, Refusal};

/// A claim is retried briefly, since another node holds the lease of a link or a sign-in for only one commit.
const CLAIM_TRIES: usize = 20;
const CLAIM_PAUSE: Duration = Duration::from_millis(10);

pub type AccountJob = Box<dyn FnOnce(&AccountTask) + Send>;

pub struct Accounts {
    pub clock: Clock,
    pub world: Arc<LiveWorld>,
    pub store: Arc<Store>,
    pub documents: Arc<Documents>,
    pub social: Arc<Social>,
    /// Whether players need an invitation whatever the admin page says.
    pub must_stay_closed: bool,
    /// Takes a job to the one thread that runs them.
    pub queue: Box<dyn Fn(AccountJob) + Send + Sync>,
}

impl Accounts {
    pub fn submit(&self, job: impl FnOnce(&AccountTask) + Send + 'static) {
        (self.queue)(Box::new(job));
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&AccountTask) -> AccountResult<T> + Send + 'static,
    ) -> AccountResult<T> {
        let (answer, answered) = tokio::sync::oneshot::channel();
        self.submit(move |task| _ = answer.send(job(task)));
        let stopping = |_| Refusal(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into());
        answered.await.map_err(stopping)?
    }

    pub fn needs_invitation(&self) -> bool {
        self.must_stay_closed || self.social.rules.current().saved.is_closed
    }

    /// Returns whether all that has been written so far reaches the disk in good time.
    pub async fn has_saved(&self) -> bool {
        holm_documents::has_saved(&self.store).await
    }
}

/// One piece of work on accounts, with its time and its leases.
pub struct AccountTask<'a> {
    pub accounts: &'a Accounts,
    pub store: &'a Arc<Store>,
    pub directory: &'a Directory,
    pub time: Time,
    pub(crate) time_ms: i64,
    /// These are released once all that this task wrote is saved, unless a player who is admitted keeps them.
    lease_set: RefCell<LeaseSet>,
    /// The leases on accounts' rows. An admitted player never keeps these, or nobody could sign in as them on another node.
    account_leases: RefCell<LeaseSet>,
}

impl<'a> AccountTask<'a> {
    /// Call only on the thread that runs the jobs.
    pub fn new(accounts: &'a Accounts, now: Instant) -> Self {
        let Accounts { store, social, clock, .. } = accounts;
        let [lease_set, account_leases] = [(); 2].map(|()| LeaseSet::new(store).into());
        let (time, time_ms) = (clock.time(now), clock.date_ms(now) as i64);
        Self { accounts, store, directory: &social.directory, time, time_ms, lease_set, account_leases }
    }

    pub fn get<R: Row>(&self, key: impl ToString) -> AccountResult<Option<R>> {
        Ok(self.store.get(key, self.time)?)
    }

    pub fn role(&self, id: AccountId) -> AccountResult<Role> {
        Ok(self.get::<Staff>(id)?.map(|staff| staff.role).unwrap_or_default())
    }

    /// Claims leases, or returns the node that holds one of them. Read what the keys protect only after claiming them.
    pub fn claim(&self, keys: impl IntoIterator<Item = String>) -> AccountResult<Option<NodeId>> {
        Ok(self.lease_set.borrow_mut().claim(keys)?)
    }

    /// Takes the leases that this task has claimed, so that an admitted player can keep them.
    pub(crate) fn take_leases(&self) -> LeaseSet {
        self.lease_set.replace(LeaseSet::new(self.store))
    }

    pub(crate) fn lease_account(&self, id: AccountId) -> AccountResult<()> {
        self.lease_accounts(&[id])
    }

    pub(crate) fn lease_accounts(&self, ids: &[AccountId]) -> AccountResult<()> {
        self.require_leases(&self.account_leases, ids.iter().map(|id| format!("account {id}")).collect())
    }

    pub(crate) fn require_lease(&self, key: String) -> AccountResult<()> {
        self.require_leases(&self.lease_set, vec![key])
    }

    fn require_leases(&self, lease_set: &RefCell<LeaseSet>, keys: Vec<String>) -> AccountResult<()> {
        for _ in 0..CLAIM_TRIES {
            if lease_set.borrow_mut().claim(keys.clone())?.is_none() {
                return Ok(());
            }
            // In a simulation no other node runs meanwhile.
            if !self.accounts.clock.is_simulated() {
                std::thread::sleep(CLAIM_PAUSE);
            }
        }
        Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "Another node is busy with that. Try again.".into()))
    }
}
