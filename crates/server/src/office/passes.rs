//! Links that make their opener an owner, or invite them.

use holm_store::{Batch, Pass, Role, Staff, Store, Time};

use super::{Credential, Denial, Office, Verdict};
use crate::text;

pub(super) const OWNER_PASS_SECONDS: Time = 7 * 86_400;

/// Returns the end of the link. Any earlier one stops working.
pub fn issue_owner_pass(store: &Store, now: Time) -> Result<String, holm_store::Error> {
    store.scan(now, |key, pass: Pass| {
        if pass.is_for_owner && pass.recovery.is_none() {
            store.remove::<Pass>(key);
        }
    })?;
    let pass = Pass { is_for_owner: true, uses_left: 1, expires: Some(now + OWNER_PASS_SECONDS), ..Pass::default() };
    Ok(issue(store, "owner", &pass))
}

/// Returns the end of the link.
pub fn issue_invitation(store: &Store, label: &str, uses: u32, days: u32, now: Time) -> String {
    let (label, expires) = (text::tidy(label), Some(now + Time::from(days) * 86_400));
    issue(store, "invite", &Pass { label, uses_left: uses, expires, ..Pass::default() })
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
        let pass = self.get::<Pass>(text::hash(secret.trim()))?;
        let pass = pass.filter(|pass| pass.works(self.time) && pass.recovery.is_none());
        pass.ok_or(Denial::forbidden("That link has been used up, or has expired."))
    }

    /// A newcomer who opens the owner's link gets `name` with it, so that no owner is nameless.
    pub(crate) fn redeem(&self, credential: &Credential, is_passing: bool, secret: &str, name: &str) -> Verdict<()> {
        let (key, mut batch) = (text::hash(secret.trim()), Batch::default());
        self.try_link(secret)?;
        self.insist(format!("pass {key}"))?;
        if self.holder_of(credential)?.is_none() {
            self.insist(credential.lease_key())?;
        }
        let mut holder = self.holder_to_change_of(credential)?.map_or_else(|| self.new_holder(is_passing), Ok)?;
        let mut pass = self.try_link(secret)?;
        if pass.is_for_owner {
            if holder.account.name.is_empty() && name.trim().is_empty() {
                return Err(Denial::new("Choose a name first, or sign in."));
            }
            // The role comes first, since staff may have names that others may not.
            self.shared.store.put(holder.id, &Staff { role: Role::Owner });
            self.make_lasting(&mut holder, &mut batch)?;
            if holder.account.name.is_empty() {
                self.christen(&mut holder, name, &mut batch)?;
            }
            batch.remove::<Pass>(key);
            self.record(&mut batch, &holder, "claim", None, "opened the owner's link");
        } else if holder.account.is_invited {
            return Ok(());
        } else if holder.account.invitation.as_ref() == Some(&key) {
            return Err(Denial::forbidden("Your invitation has been withdrawn. Ask the host for another."));
        } else {
            (pass.uses_left, pass.used) = (pass.uses_left - 1, pass.used + 1);
            pass.ends = pass.ends.or(pass.expires.take());
            batch.put(&key, &pass);
            holder.account.invitation = Some(key);
        }
        holder.account.is_invited = true;
        self.save(&mut holder, Some(credential), batch);
        self.renew_standing(&holder)
    }

    /// Returns the invitation. One that has been used stays in the list.
    pub(super) fn revoke(&self, key: &str, batch: &mut Batch) -> Verdict<Pass> {
        self.insist(format!("pass {key}"))?;
        let pass = self.get::<Pass>(key)?.filter(|pass| pass.is_invitation() && pass.works(self.time));
        let pass = pass.ok_or(Denial::new("That invitation has already stopped working."))?;
        if pass.used == 0 {
            batch.remove::<Pass>(key);
        } else {
            batch.put(key, &Pass { uses_left: 0, ..pass.clone() });
        }
        Ok(pass)
    }
}
