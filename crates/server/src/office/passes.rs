//! Links that make their opener an owner, or invite them.

use holm_store::{Batch, Pass, Role, Staff, Store, Time};

use super::{Credential, Denial, Office, Verdict};
use crate::text;

const OWNER_PASS_SECONDS: Time = 7 * 86_400;
const OWNER_PASS_ROWS: usize = 10_000;

/// Returns the end of the link. Any earlier one stops working.
pub fn issue_owner_pass(store: &Store, now: Time) -> Result<String, holm_store::Error> {
    let earlier = store.list::<Pass>(OWNER_PASS_ROWS, now)?.into_iter().filter(|(_, pass)| pass.is_for_owner);
    earlier.for_each(|(key, _)| _ = store.remove::<Pass>(key));
    Ok(issue(store, "owner", &Pass { is_for_owner: true, uses_left: 1, expires: Some(now + OWNER_PASS_SECONDS) }))
}

/// Returns the end of the link.
pub fn issue_invitation(store: &Store, uses: u32, days: u32, now: Time) -> String {
    issue(
        store,
        "invite",
        &Pass { is_for_owner: false, uses_left: uses, expires: Some(now + Time::from(days) * 86_400) },
    )
}

/// After a `#`, so that a browser sends it to no server and no log.
fn issue(store: &Store, kind: &str, pass: &Pass) -> String {
    let secret = text::secret::<16>();
    store.put(text::hash(&secret), pass);
    format!("#{kind}={secret}")
}

impl Office<'_> {
    /// Uses nothing up, so that a look at the join screen costs no place.
    pub(crate) fn try_link(&self, secret: &str) -> Verdict<Pass> {
        self.get(text::hash(secret.trim()))?.ok_or(Denial::forbidden("That link has been used up, or has expired."))
    }

    pub(crate) fn redeem(&self, credential: &Credential, is_passing: bool, secret: &str) -> Verdict<()> {
        let (key, mut batch) = (text::hash(secret.trim()), Batch::default());
        self.try_link(secret)?;
        self.insist(format!("pass {key}"))?;
        if self.holder_of(credential)?.is_none() {
            self.insist(credential.lease_key())?;
        }
        let mut holder = self.holder_to_change_of(credential)?.map_or_else(|| self.new_holder(is_passing), Ok)?;
        let mut pass = self.try_link(secret)?;
        if holder.account.is_invited && !pass.is_for_owner {
            return Ok(());
        }
        pass.uses_left = pass.uses_left.saturating_sub(1);
        if pass.uses_left == 0 {
            batch.remove::<Pass>(key)
        } else {
            batch.put(key, &pass)
        }
        holder.account.is_invited = true;
        if pass.is_for_owner {
            self.make_lasting(&mut holder, &mut batch)?;
            batch.put(holder.id, &Staff { role: Role::Owner });
            self.record(&mut batch, &holder, "claim", None, "opened the owner's link");
        }
        self.save(&mut holder, Some(credential), batch);
        self.renew_standing(&holder)
    }
}
