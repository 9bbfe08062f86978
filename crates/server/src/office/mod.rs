//! All that is decided about people: who they are, what they are called, and what they may do.
//!
//! It reads the store, so it is kept off the maps' threads. It runs on one thread, so two requests never race,
//! and in a cluster it leases whatever two nodes must not both decide.

mod accounts;
mod admission;
mod commands;
mod moderation;
mod passes;
mod records;
mod social;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use holm_store::{Batch, Hold, NodeId, Role, Row, Sanction, Staff, Time};
use serde::{Deserialize, Serialize};

pub(crate) use self::accounts::{Credential, Holder};
pub(crate) use self::commands::Typed;
pub(crate) use self::moderation::Order;
pub use self::passes::{issue_invitation, issue_owner_pass};
use crate::directory::PersonId;
use crate::reception::Caller;
use crate::shared::Shared;

/// Another node keeps a link or a sign-in for one commit.
const CLAIM_TRIES: usize = 20;
const CLAIM_PAUSE: Duration = Duration::from_millis(10);

pub(crate) type Task = Box<dyn FnOnce(&Office) + Send>;
pub(crate) type Verdict<T> = Result<T, Denial>;

/// Why not, in words for whoever asked.
#[derive(Debug)]
pub(crate) struct Denial(pub(crate) StatusCode, pub(crate) String);

impl Denial {
    pub(crate) fn new(why: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, why.into())
    }

    pub(crate) fn forbidden(why: impl Into<String>) -> Self {
        Self(StatusCode::FORBIDDEN, why.into())
    }
}

impl From<holm_store::Error> for Denial {
    fn from(error: holm_store::Error) -> Self {
        tracing::error!(cause = error.to_string(), "cannot read saved data");
        Self(StatusCode::SERVICE_UNAVAILABLE, "The server cannot read its saved data just now.".into())
    }
}

/// What a map needs to know of someone without asking.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) role: Role,
    pub(crate) muted_until: Time,
    pub(crate) blocked: Vec<PersonId>,
}

impl Standing {
    pub(crate) fn is_staff(&self) -> bool {
        self.role > Role::Player
    }
}

pub(crate) struct Office<'a> {
    shared: &'a Shared,
    time: Time,
    /// Released once all that this task wrote is saved, unless a player who is admitted keeps it.
    hold: RefCell<Hold>,
    /// On the rows of accounts. No player keeps it, or nobody on another node could sign in as them.
    accounts: RefCell<Hold>,
}

impl<'a> Office<'a> {
    pub(crate) fn new(shared: &'a Shared, now: Instant) -> Self {
        let [hold, accounts] = [(); 2].map(|()| Hold::new(&shared.store).into());
        Self { shared, time: shared.time(now), hold, accounts }
    }

    /// Returns the node that is in the way. What the keys stand for must be read after this.
    fn claim(&self, keys: impl IntoIterator<Item = String>) -> Verdict<Option<NodeId>> {
        Ok(self.hold.borrow_mut().claim(keys)?)
    }

    /// An account as it now is. No other node can change it until this task's writes are saved.
    fn holder_to_change(&self, id: PersonId) -> Verdict<Option<Holder>> {
        self.insist_with(&self.accounts, format!("account {id}"))?;
        self.holder(id)
    }

    fn insist(&self, key: String) -> Verdict<()> {
        self.insist_with(&self.hold, key)
    }

    fn insist_with(&self, hold: &RefCell<Hold>, key: String) -> Verdict<()> {
        for _ in 0..CLAIM_TRIES {
            if hold.borrow_mut().claim([key.clone()])?.is_none() {
                return Ok(());
            }
            // In a simulation no other node runs meanwhile.
            if self.shared.settings.fixed_date_ms.is_none() {
                std::thread::sleep(CLAIM_PAUSE);
            }
        }
        Err(Denial(StatusCode::SERVICE_UNAVAILABLE, "Another node is busy with that. Try again.".into()))
    }

    fn get<R: Row>(&self, key: impl ToString) -> Verdict<Option<R>> {
        Ok(self.shared.store.get(key, self.time)?)
    }

    pub(crate) fn role(&self, id: PersonId) -> Verdict<Role> {
        Ok(self.get::<Staff>(id)?.map(|staff| staff.role).unwrap_or_default())
    }

    /// Their own, or for a guest, that of another player of their browser: a new guest is one click away.
    fn sanction(&self, kind: Kind, Holder { id, account }: &Holder) -> Verdict<Option<Sanction>> {
        let own = self.get(kind.key(*id))?;
        let is_known = account.password.is_some() || account.is_vouched_for || account.browser.is_empty();
        if own.is_some() || is_known || self.role(*id)? > Role::Player {
            return Ok(own);
        }
        let other = self.get::<Sanction>(kind.browser_key(&account.browser))?;
        other.map_or(Ok(None), |other| self.get(kind.key(PersonId(other.account))))
    }

    fn standing(&self, holder: &Holder) -> Verdict<Standing> {
        Ok(Standing {
            role: self.role(holder.id)?,
            muted_until: self.sanction(Kind::Mute, holder)?.map_or(0, |mute| mute.until.unwrap_or(Time::MAX)),
            blocked: holder.account.blocked.iter().copied().map(PersonId).collect(),
        })
    }

    /// Tells their map, if they are here.
    fn renew_standing(&self, holder: &Holder) -> Verdict<()> {
        self.shared.send(holder.id, crate::host::Errand::Standing(self.standing(holder)?));
        Ok(())
    }
}

impl Shared {
    pub(crate) fn tell_office(&self, task: impl FnOnce(&Office) + Send + 'static) {
        self.call(Caller::Task(Box::new(task)));
    }

    pub(crate) async fn ask_office<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Office) -> Verdict<T> + Send + 'static,
    ) -> Verdict<T> {
        let (answer, answered) = tokio::sync::oneshot::channel();
        self.tell_office(move |office| _ = answer.send(task(office)));
        answered
            .await
            .unwrap_or_else(|_| Err(Denial(StatusCode::SERVICE_UNAVAILABLE, "The server is stopping.".into())))
    }
}

/// Of a sanction.
#[derive(Clone, Copy)]
enum Kind {
    Mute,
    Ban,
}

impl Kind {
    fn key(self, whose: impl std::fmt::Display) -> String {
        format!("{} {whose}", ["mute", "ban"][self as usize])
    }

    fn browser_key(self, mark: &str) -> String {
        format!("browser {}", self.key(mark))
    }

    fn impose(self, sanction: &Sanction, on: &Holder, batch: &mut Batch) {
        batch.put(self.key(on.id), sanction);
        if !on.account.browser.is_empty() {
            batch.put(self.browser_key(&on.account.browser), sanction);
        }
    }
}

fn address_key(address: &str) -> String {
    format!("address {address}")
}

/// As in "10 minutes".
pub(crate) fn span(seconds: Time) -> String {
    let (unit, length) = [("day", 86_400), ("hour", 3600)]
        .into_iter()
        .find(|(_, length)| seconds > 2 * length - 60)
        .unwrap_or(("minute", 60));
    let count = (seconds.saturating_add(length / 2) / length).max(1);
    format!("{count} {unit}{}", if count == 1 { "" } else { "s" })
}
