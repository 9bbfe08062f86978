//! All that is decided about people: who they are, what they are called, and what they may do.
//!
//! It reads the store, so it is kept off the maps' threads. It runs on one thread, so two requests never race.

mod accounts;
mod admission;
mod commands;
mod moderation;
mod passes;
mod records;
mod social;

use std::time::Instant;

use axum::http::StatusCode;
use holm_store::{Role, Row, Sanction, Staff, Time};

pub(crate) use self::accounts::{Credential, Holder};
pub(crate) use self::commands::Typed;
pub(crate) use self::moderation::Order;
pub use self::passes::{issue_invitation, issue_owner_pass};
use crate::directory::PersonId;
use crate::reception::Caller;
use crate::shared::Shared;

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
#[derive(Clone, Default)]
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
    now: Instant,
    time: Time,
}

impl<'a> Office<'a> {
    pub(crate) fn new(shared: &'a Shared, now: Instant) -> Self {
        Self { shared, now, time: shared.time(now) }
    }

    fn get<R: Row>(&self, key: impl ToString) -> Verdict<Option<R>> {
        Ok(self.shared.store.get(key, self.time)?)
    }

    pub(crate) fn role(&self, id: PersonId) -> Verdict<Role> {
        Ok(self.get::<Staff>(id)?.map(|staff| staff.role).unwrap_or_default())
    }

    fn standing(&self, Holder { id, account }: &Holder) -> Verdict<Standing> {
        Ok(Standing {
            role: self.role(*id)?,
            muted_until: self.get::<Sanction>(mute_key(*id))?.map_or(0, |mute| mute.until.unwrap_or(Time::MAX)),
            blocked: account.blocked.iter().copied().map(PersonId).collect(),
        })
    }

    /// Tells their map, if they are here.
    fn renew_standing(&self, holder: &Holder) -> Verdict<()> {
        let standing = self.standing(holder)?;
        crate::lock(&self.shared.directory).set_role(holder.id, standing.role);
        self.shared.send(holder.id, crate::host::Errand::Standing(standing));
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

fn mute_key(id: PersonId) -> String {
    format!("mute {id}")
}

fn ban_key(id: PersonId) -> String {
    format!("ban {id}")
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
