//! Accounts, and the tokens that lead to them.

use holm_data::Key;
use holm_store::{Account, Batch, DOCUMENTS, OwnParty, PLAYER_DATA, Place, Role, Subject, Time, Token};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{AccountResult, AccountTask, Refusal};
use crate::directory::AccountId;
use crate::host::PlayerMessage;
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
pub(crate) struct User {
    pub(crate) id: AccountId,
    pub(crate) account: Account,
}

impl Credential {
    pub(crate) fn of(token: &str) -> AccountResult<Self> {
        let is_fit = TOKEN_CHARS.contains(&token.len());
        is_fit.then(|| Self(text::hash(token))).ok_or(Refusal::new("A token has 32 to 256 characters."))
    }

    pub(crate) fn key(&self) -> String {
        text::hash(&self.0)
    }

    /// Leased while an account is made for it, so that it never gets two.
    pub(super) fn lease_key(&self) -> String {
        format!("token {}", self.key())
    }
}

impl AccountTask<'_> {
    pub(crate) fn user(&self, id: AccountId) -> AccountResult<Option<User>> {
        Ok(self.get(id)?.map(|account| User { id, account }))
    }

    /// None for a token that is unknown, or has been signed out.
    pub(crate) fn user_of(&self, credential: &Credential) -> AccountResult<Option<User>> {
        let Some(token) = self.get::<Token>(credential.key())? else { return Ok(None) };
        Ok(self.user(AccountId(token.account))?.filter(|user| user.account.epoch == token.epoch))
    }

    /// The same, for a task that goes on to save the account.
    pub(super) fn user_to_change_of(&self, credential: &Credential) -> AccountResult<Option<User>> {
        let Some(user) = self.user_of(credential)? else { return Ok(None) };
        self.user_to_change(user.id)?;
        self.user_of(credential).map(|newest| newest.filter(|newest| newest.id == user.id))
    }

    pub(super) fn is_signed_out(&self, credential: &Credential) -> AccountResult<bool> {
        Ok(self.get::<Token>(credential.key())?.is_some() && self.user_of(credential)?.is_none())
    }

    pub(crate) fn joined(&self, user: Option<User>) -> AccountResult<User> {
        user.filter(|it| !it.account.name.is_empty()).ok_or(Refusal::new("Join the world first."))
    }

    /// It is not saved yet.
    pub(super) fn new_user(&self, is_passing: bool) -> AccountResult<User> {
        if self.shared.store.health().unsaved_rows > MOST_UNSAVED_ROWS {
            return Err(Refusal::new("The server cannot save new players just now."));
        }
        let account = Account { expires: is_passing.then_some(self.time + PASSING_SECONDS), ..Account::default() };
        Ok(User { id: AccountId(self.shared.store.new_id()), account })
    }

    /// Saves an account, with a token that leads to it from now on. It must be new, or have been read to be changed.
    pub(super) fn save(&self, user: &mut User, credential: Option<&Credential>, mut batch: Batch) {
        let (User { id, account }, later) = (user, self.time + PASSING_SECONDS);
        account.expires = account.expires.map(|_| later);
        batch.put(*id, account);
        if let Some(credential) = credential {
            let expires = account.is_vouched_for.then_some(later);
            batch.put(credential.key(), &Token { account: id.0, epoch: account.epoch, expires });
        }
        self.shared.store.write(batch);
    }

    /// `before` is the hash that the old password was checked against. Every other device is signed out.
    pub(crate) fn set_password(
        &self,
        credential: &Credential,
        before: Option<String>,
        hash: String,
    ) -> AccountResult<()> {
        let user = self.user_to_change_of(credential)?.filter(|user| user.account.password == before);
        let (mut user, mut batch) =
            (user.ok_or(Refusal::new("The password has just changed. Try again."))?, Batch::default());
        self.carry_sanctions(&mut user)?;
        self.make_lasting(&mut user, &mut batch)?;
        user.account.epoch += u32::from(before.is_some());
        user.account.password = Some(hash);
        self.save(&mut user, Some(credential), batch);
        if before.is_some() {
            self.shared.send(user.id, PlayerMessage::SignOutUnless(credential.clone()));
        }
        Ok(())
    }

    /// `checked` is the account as it was when its password was found right.
    pub(crate) fn sign_in(&self, credential: &Credential, checked: &User) -> AccountResult<()> {
        let user = self.user_to_change(checked.id)?;
        let user = user.filter(|user| user.account.password == checked.account.password);
        let mut user = user.ok_or(Refusal::forbidden("The password has just changed."))?;
        self.save(&mut user, Some(credential), Batch::default());
        Ok(())
    }

    /// Revokes a token, and ends any connection that has it.
    pub(crate) fn sign_out(&self, credential: &Credential) -> AccountResult<()> {
        let Some(mut user) = self.user_to_change_of(credential)? else { return Ok(()) };
        let (epoch, expires) = (user.account.epoch.wrapping_sub(1), Some(self.time + PASSING_SECONDS));
        let mut batch = Batch::default().with(credential.key(), &Token { account: user.id.0, epoch, expires });
        // Nobody can come back to this guest, and there is nothing to recover, so their name is free again.
        if user.account.password.is_none() && !user.account.is_vouched_for && !self.has_progress(&user)? {
            self.release_name(&user, &mut batch)?;
            user.account.expires = expires;
        }
        self.save(&mut user, None, batch);
        self.shared.send(user.id, PlayerMessage::SignOut(credential.clone()));
        Ok(())
    }

    /// For someone whom the host's own site has signed in. Returns why they do not have the name that it gave.
    pub(crate) fn vouch(&self, credential: &Credential, subject: &str, name: &str) -> AccountResult<Option<String>> {
        self.require_lease(format!("subject {}", text::hash(subject)))?;
        let known = self.get::<Subject>(subject)?.map_or(Ok(None), |it| self.user_to_change(AccountId(it.account)))?;
        let mut user = known.map_or_else(|| self.new_user(false), Ok)?;
        let (mut batch, mut notice) = (Batch::default().with(subject, &Subject { account: user.id.0 }), None);
        (user.account.is_vouched_for, user.account.is_invited) = (true, true);
        if lock(&self.shared.directory).person(user.id).is_none() && !user.account.is_named_by_staff {
            notice = self.assign_name(&mut user, name, &mut batch)?;
        }
        self.save(&mut user, Some(credential), batch);
        Ok(notice)
    }

    /// What a page may know of its own player. `Me` in `web/src/account/identity.ts`.
    pub(crate) fn describe(&self, credential: &Credential) -> AccountResult<(Value, Role)> {
        let user = self.user_of(credential)?;
        let role = user.as_ref().map_or(Ok(Role::Player), |user| self.role(user.id))?;
        let has_progress = user.as_ref().map_or(Ok(false), |user| self.has_progress(user))?;
        let account = user.map(|user| user.account).unwrap_or_default();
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
    fn has_progress(&self, User { id, account }: &User) -> AccountResult<bool> {
        let (store, party) = (&self.shared.store, self.get::<OwnParty>(id)?.map_or(id.0, |own| own.party));
        Ok((account.is_invited && self.shared.needs_invitation())
            || self.role(*id)? > Role::Player
            || self.get::<Place>(id)?.is_some_and(|place| place.has_progress)
            || store.text(PLAYER_DATA, &id.to_string())?.0.is_some()
            || store.text(DOCUMENTS, Key::party(party).as_str())?.0.is_some())
    }
}
