//! Accounts, and the tokens that lead to them.

use holm_data::Key;
use holm_store::{Account, Batch, DOCUMENTS, OwnParty, PLAYER_DATA, Place, Role, Subject, Time, Token};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Denial, Office, Verdict};
use crate::directory::PersonId;
use crate::host::Errand;
use crate::{lock, text};

/// How long a guest of one tab, and a sign-in by the host's site, are remembered.
const PASSING_SECONDS: Time = 30 * 86_400;
const TOKEN_CHARS: std::ops::RangeInclusive<usize> = 32..=256;
/// New guests are turned away once this many rows wait for a store that does not work.
const MOST_UNSAVED_ROWS: usize = 200_000;

/// The hash of a token. The store has only the hash of this in turn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Credential(pub(crate) String);

#[derive(Clone)]
pub(crate) struct Holder {
    pub(crate) id: PersonId,
    pub(crate) account: Account,
}

impl Credential {
    pub(crate) fn of(token: &str) -> Verdict<Self> {
        let is_fit = TOKEN_CHARS.contains(&token.len());
        is_fit.then(|| Self(text::hash(token))).ok_or(Denial::new("A token has 32 to 256 characters."))
    }

    pub(crate) fn key(&self) -> String {
        text::hash(&self.0)
    }

    /// Leased while an account is made for it, so that it never gets two.
    pub(super) fn lease_key(&self) -> String {
        format!("token {}", self.key())
    }
}

impl Office<'_> {
    pub(crate) fn holder(&self, id: PersonId) -> Verdict<Option<Holder>> {
        Ok(self.get(id)?.map(|account| Holder { id, account }))
    }

    /// None for a token that is unknown, or has been signed out.
    pub(crate) fn holder_of(&self, credential: &Credential) -> Verdict<Option<Holder>> {
        let Some(token) = self.get::<Token>(credential.key())? else { return Ok(None) };
        Ok(self.holder(PersonId(token.account))?.filter(|holder| holder.account.epoch == token.epoch))
    }

    /// The same, for a task that goes on to save the account.
    pub(super) fn holder_to_change_of(&self, credential: &Credential) -> Verdict<Option<Holder>> {
        let Some(holder) = self.holder_of(credential)? else { return Ok(None) };
        self.holder_to_change(holder.id)?;
        self.holder_of(credential).map(|newest| newest.filter(|newest| newest.id == holder.id))
    }

    pub(super) fn is_signed_out(&self, credential: &Credential) -> Verdict<bool> {
        Ok(self.get::<Token>(credential.key())?.is_some() && self.holder_of(credential)?.is_none())
    }

    pub(crate) fn joined(&self, holder: Option<Holder>) -> Verdict<Holder> {
        holder.filter(|it| !it.account.name.is_empty()).ok_or(Denial::new("Join the world first."))
    }

    /// It is not saved yet.
    pub(super) fn new_holder(&self, is_passing: bool) -> Verdict<Holder> {
        if self.shared.store.health().unsaved_rows > MOST_UNSAVED_ROWS {
            return Err(Denial::new("The server cannot save new players just now."));
        }
        let account = Account { expires: is_passing.then_some(self.time + PASSING_SECONDS), ..Account::default() };
        Ok(Holder { id: PersonId(self.shared.store.new_id()), account })
    }

    /// Saves an account, with a token that leads to it from now on. It must be new, or have been read to be changed.
    pub(super) fn save(&self, holder: &mut Holder, credential: Option<&Credential>, mut batch: Batch) {
        let (Holder { id, account }, later) = (holder, self.time + PASSING_SECONDS);
        account.expires = account.expires.map(|_| later);
        batch.put(*id, account);
        if let Some(credential) = credential {
            let expires = account.is_vouched_for.then_some(later);
            batch.put(credential.key(), &Token { account: id.0, epoch: account.epoch, expires });
        }
        self.shared.store.write(batch);
    }

    /// `before` is the hash that the old password was checked against. Every other device is signed out.
    pub(crate) fn set_password(&self, credential: &Credential, before: Option<String>, hash: String) -> Verdict<()> {
        let holder = self.holder_to_change_of(credential)?.filter(|holder| holder.account.password == before);
        let (mut holder, mut batch) =
            (holder.ok_or(Denial::new("The password has just changed. Try again."))?, Batch::default());
        self.carry_sanctions(&mut holder)?;
        self.make_lasting(&mut holder, &mut batch)?;
        holder.account.epoch += u32::from(before.is_some());
        holder.account.password = Some(hash);
        self.save(&mut holder, Some(credential), batch);
        if before.is_some() {
            self.shared.send(holder.id, Errand::SignOutUnless(credential.clone()));
        }
        Ok(())
    }

    /// `checked` is the account as it was when its password was found right.
    pub(crate) fn sign_in(&self, credential: &Credential, checked: &Holder) -> Verdict<()> {
        let holder = self.holder_to_change(checked.id)?;
        let holder = holder.filter(|holder| holder.account.password == checked.account.password);
        let mut holder = holder.ok_or(Denial::forbidden("The password has just changed."))?;
        self.save(&mut holder, Some(credential), Batch::default());
        Ok(())
    }

    /// Revokes a token, and ends any connection that has it.
    pub(crate) fn sign_out(&self, credential: &Credential) -> Verdict<()> {
        let Some(mut holder) = self.holder_to_change_of(credential)? else { return Ok(()) };
        let (epoch, expires) = (holder.account.epoch.wrapping_sub(1), Some(self.time + PASSING_SECONDS));
        let mut batch = Batch::default().with(credential.key(), &Token { account: holder.id.0, epoch, expires });
        // Nobody can come back to this guest, and there is nothing to recover, so their name is free again.
        if holder.account.password.is_none() && !holder.account.is_vouched_for && !self.has_progress(&holder)? {
            self.release_name(&holder, &mut batch)?;
            holder.account.expires = expires;
        }
        self.save(&mut holder, None, batch);
        self.shared.send(holder.id, Errand::SignOut(credential.clone()));
        Ok(())
    }

    /// For someone whom the host's own site has signed in. Returns why they do not have the name that it gave.
    pub(crate) fn vouch(&self, credential: &Credential, subject: &str, name: &str) -> Verdict<Option<String>> {
        self.insist(format!("subject {}", text::hash(subject)))?;
        let known = self.get::<Subject>(subject)?.map_or(Ok(None), |it| self.holder_to_change(PersonId(it.account)))?;
        let mut holder = known.map_or_else(|| self.new_holder(false), Ok)?;
        let (mut batch, mut notice) = (Batch::default().with(subject, &Subject { account: holder.id.0 }), None);
        (holder.account.is_vouched_for, holder.account.is_invited) = (true, true);
        if lock(&self.shared.directory).person(holder.id).is_none() && !holder.account.is_named_by_staff {
            notice = self.christen(&mut holder, name, &mut batch)?;
        }
        self.save(&mut holder, Some(credential), batch);
        Ok(notice)
    }

    /// What a page may know of its own player. `Me` in `web/src/account/identity.ts`.
    pub(crate) fn describe(&self, credential: &Credential) -> Verdict<(Value, Role)> {
        let holder = self.holder_of(credential)?;
        let role = holder.as_ref().map_or(Ok(Role::Player), |holder| self.role(holder.id))?;
        let has_progress = holder.as_ref().map_or(Ok(false), |holder| self.has_progress(holder))?;
        let account = holder.map(|holder| holder.account).unwrap_or_default();
        let me = json!({
            "name": account.name,
            "avatar": account.avatar,
            "role": role,
            "hasPassword": account.password.is_some(),
            "hasProgress": has_progress,
            "isVouchedFor": account.is_vouched_for,
            "isSignedOut": self.is_signed_out(credential)?,
            "mayJoin": self.is_welcome(&account, role),
        });
        Ok((me, role))
    }

    pub(super) fn is_welcome(&self, account: &Account, role: Role) -> bool {
        !self.shared.needs_invitation() || account.is_invited || role > Role::Player
    }

    /// Whether they have anything that a new guest has not, but for a name.
    fn has_progress(&self, Holder { id, account }: &Holder) -> Verdict<bool> {
        let (store, party) = (&self.shared.store, self.get::<OwnParty>(id)?.map_or(id.0, |own| own.party));
        Ok((account.is_invited && self.shared.needs_invitation())
            || self.role(*id)? > Role::Player
            || self.get::<Place>(id)?.is_some_and(|place| place.has_progress)
            || store.text(PLAYER_DATA, &id.to_string())?.0.is_some()
            || store.text(DOCUMENTS, Key::party(party).as_str())?.0.is_some())
    }
}
