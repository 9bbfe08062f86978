//! All that is decided about people: who they are, what they are called, and what they may do.
//!
//! It reads the store, so it is kept off the maps' threads. It runs on one thread, so two requests never race,
//! and in a cluster it leases whatever two nodes must not both decide.

mod accounts;
mod admission;
mod commands;
mod deletion;
mod lengths;
mod moderation;
mod naming;
mod party_links;
mod passes;
mod records;
mod recovery;
mod reports;
mod sanctions;
mod social;
mod switches;
mod tries;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use holm_store::{LeaseSet, NodeId, Role, Row, Staff, Time};
use serde::{Deserialize, Serialize};

pub(crate) use self::accounts::{Credential, User};
pub(crate) use self::commands::TypedCommand;
pub(crate) use self::deletion::erase_mentions;
pub(crate) use self::lengths::span;
pub(crate) use self::moderation::StaffAction;
pub use self::passes::{issue_invitation, issue_owner_pass};
pub use self::recovery::{issue_recovery_code, log_command};
use self::sanctions::Kind;
pub(crate) use self::sanctions::SHARED_MUTE;
pub(crate) use self::social::PRIVATE_CHAT_OFF;
pub(crate) use self::tries::Limit;
use crate::directory::AccountId;
use crate::lobby::LobbyMessage;
use crate::shared::Shared;

/// Another node keeps a link or a sign-in for one commit.
const CLAIM_TRIES: usize = 20;
const CLAIM_PAUSE: Duration = Duration::from_millis(10);

pub(crate) type AccountJob = Box<dyn FnOnce(&AccountTask) + Send>;
pub(crate) type AccountResult<T> = Result<T, Refusal>;

/// Why not, in words for whoever asked.
#[derive(Debug)]
pub(crate) struct Refusal(pub(crate) StatusCode, pub(crate) String);

impl Refusal {
    pub(crate) fn new(why: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, why.into())
    }

    pub(crate) fn busy() -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, "The server is busy. Try again in a moment.".into())
    }

    pub(crate) fn forbidden(why: impl Into<String>) -> Self {
        Self(StatusCode::FORBIDDEN, why.into())
    }
}

impl From<holm_store::Error> for Refusal {
    fn from(error: holm_store::Error) -> Self {
        tracing::error!(cause = error.to_string(), "cannot read saved data");
        Self(StatusCode::SERVICE_UNAVAILABLE, "The server cannot read its saved data just now.".into())
    }
}

/// What a map needs to know of someone without asking.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Permissions {
    pub(crate) role: Role,
    pub(crate) muted_until: Time,
    /// Whether that is for another player of their browser.
    pub(crate) is_mute_shared: bool,
    pub(crate) blocked: Vec<AccountId>,
}

impl Permissions {
    pub(crate) fn is_staff(&self) -> bool {
        self.role > Role::Player
    }
}

pub(crate) struct AccountTask<'a> {
    shared: &'a Shared,
    time: Time,
    time_ms: i64,
    /// Released once all that this task wrote is saved, unless a player who is admitted keeps it.
    lease_set: RefCell<LeaseSet>,
    /// On the rows of accounts. No player keeps it, or nobody on another node could sign in as them.
    accounts: RefCell<LeaseSet>,
}

impl<'a> AccountTask<'a> {
    pub(crate) fn new(shared: &'a Shared, now: Instant) -> Self {
        let [lease_set, accounts] = [(); 2].map(|()| LeaseSet::new(&shared.store).into());
        Self { shared, time: shared.time(now), time_ms: shared.date_ms(now) as i64, lease_set, accounts }
    }

    /// Returns the node that is in the way. What the keys stand for must be read after this.
    fn claim(&self, keys: impl IntoIterator<Item = String>) -> AccountResult<Option<NodeId>> {
        Ok(self.lease_set.borrow_mut().claim(keys)?)
    }

    /// An account as it now is. No other node can change it until this task's writes are saved.
    fn user_to_change(&self, id: AccountId) -> AccountResult<Option<User>> {
        self.lease_account(id)?;
        self.user(id)
    }

    fn lease_account(&self, id: AccountId) -> AccountResult<()> {
        self.lease_accounts(&[id])
    }

    fn lease_accounts(&self, ids: &[AccountId]) -> AccountResult<()> {
        self.require_leases(&self.accounts, ids.iter().map(|id| format!("account {id}")).collect())
    }

    fn require_lease(&self, key: String) -> AccountResult<()> {
        self.require_leases(&self.lease_set, vec![key])
    }

    fn require_leases(&self, lease_set: &RefCell<LeaseSet>, keys: Vec<String>) -> AccountResult<()> {
        for _ in 0..CLAIM_TRIES {
            if lease_set.borrow_mut().claim(keys.clone())?.is_none() {
                return Ok(());
            }
            // In a simulation no other node runs meanwhile.
            if self.shared.settings.fixed_date_ms.is_none() {
                std::thread::sleep(CLAIM_PAUSE);
            }
        }
        Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "Another node is busy with that. Try again.".into()))
    }

    fn get<R: Row>(&self, key: impl ToString) -> AccountResult<Option<R>> {
        Ok(self.shared.store.get(key, self.time)?)
    }

    pub(crate) fn role(&self, id: AccountId) -> AccountResult<Role> {
        Ok(self.get::<Staff>(id)?.map(|staff| staff.role).unwrap_or_default())
    }
}

impl Shared {
    pub(crate) fn tell_task(&self, task: impl FnOnce(&AccountTask) + Send + 'static) {
        self.call(LobbyMessage::AccountJob(Box::new(task)));
    }

    pub(crate) async fn ask_task<T: Send + 'static>(
        &self,
        job: impl FnOnce(&AccountTask) -> AccountResult<T> + Send + 'static,
    ) -> AccountResult<T> {
        let (answer, answered) = tokio::sync::oneshot::channel();
        self.tell_task(move |task| _ = answer.send(job(task)));
        answered
            .await
            .unwrap_or_else(|_| Err(Refusal(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())))
    }
}
