//! Accounts, and the tokens that lead to them.

use holm_common::secrets;
use holm_social::AccountId;
use holm_store::{Account, Batch, Role, Time, Token};

use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;

/// How long a guest of one tab, and a sign-in by the host's site, are remembered.
pub(crate) const PASSING_SECONDS: Time = 30 * 86_400;
const TOKEN_CHARS: std::ops::RangeInclusive<usize> = 32..=256;
/// New guests are turned away once this many rows wait for a store that does not work.
const MOST_UNSAVED_ROWS: usize = 200_000;

/// The hash of a token. The store keeps only a hash of this hash.
#[derive(Clone)]
pub struct Credential(pub String);

#[derive(Clone)]
pub struct User {
    pub id: AccountId,
    pub account: Account,
}

impl Credential {
    pub fn of(token: &str) -> AccountResult<Self> {
        let is_fit = TOKEN_CHARS.contains(&token.len());
        if is_fit { Ok(Self(secrets::hash(token))) } else { Err(Refusal::new("A token has 32 to 256 characters.")) }
    }

    pub fn key(&self) -> String {
        secrets::hash(&self.0)
    }

    /// The key that is leased while an account is made for this token, so that the token never gets two accounts.
    pub(crate) fn lease_key(&self) -> String {
        format!("token {}", self.key())
    }
}

pub fn find(task: &AccountTask, id: AccountId) -> AccountResult<Option<User>> {
    Ok(task.get(id)?.map(|account| User { id, account }))
}

/// None for a token that is unknown, or has been signed out.
pub fn find_by_token(task: &AccountTask, credential: &Credential) -> AccountResult<Option<User>> {
    let Some(token) = task.get::<Token>(credential.key())? else { return Ok(None) };
    Ok(find(task, AccountId(token.account))?.filter(|user| user.account.epoch == token.epoch))
}

/// Like [`find_by_token`], but also leases the account, for a task that goes on to save it.
pub(crate) fn lock_by_token(task: &AccountTask, credential: &Credential) -> AccountResult<Option<User>> {
    let Some(user) = find_by_token(task, credential)? else { return Ok(None) };
    lock(task, user.id)?;
    find_by_token(task, credential).map(|newest| newest.filter(|newest| newest.id == user.id))
}

pub(crate) fn is_signed_out(task: &AccountTask, credential: &Credential) -> AccountResult<bool> {
    Ok(task.get::<Token>(credential.key())?.is_some() && find_by_token(task, credential)?.is_none())
}

pub fn require_joined(user: Option<User>) -> AccountResult<User> {
    user.filter(|it| !it.account.name.is_empty()).ok_or(Refusal::new("Join the world first."))
}

/// Makes a new account, without saving it.
pub(crate) fn create(task: &AccountTask, is_passing: bool) -> AccountResult<User> {
    if task.store.health().unsaved_rows > MOST_UNSAVED_ROWS {
        return Err(Refusal::new("The server cannot save new players just now."));
    }
    let account = Account { expires: is_passing.then_some(task.time + PASSING_SECONDS), ..Account::default() };
    Ok(User { id: AccountId(task.store.new_id()), account })
}

/// Saves an account, and makes `credential` lead to it. The account must be new, or have been read under its lease.
pub fn save(task: &AccountTask, user: &mut User, credential: Option<&Credential>, mut batch: Batch) {
    let (User { id, account }, later) = (user, task.time + PASSING_SECONDS);
    account.expires = account.expires.map(|_| later);
    batch.put(*id, account);
    if let Some(credential) = credential {
        let expires = account.is_vouched_for.then_some(later);
        batch.put(credential.key(), &Token { account: id.0, epoch: account.epoch, expires });
    }
    task.store.write(batch);
}

pub(crate) fn is_welcome(task: &AccountTask, account: &Account, role: Role) -> bool {
    !task.accounts.needs_invitation() || account.is_invited || role > Role::Player
}

pub fn require_staff(task: &AccountTask, user: Option<User>) -> AccountResult<(User, Role)> {
    let role = user.as_ref().map_or(Ok(Role::Player), |user| task.role(user.id))?;
    user.filter(|_| role > Role::Player).map(|user| (user, role)).ok_or(Refusal::forbidden("Only staff can do that."))
}

/// Reads an account as it now is. No other node can change it until this task's writes are saved.
pub fn lock(task: &AccountTask, id: AccountId) -> AccountResult<Option<User>> {
    task.lease_account(id)?;
    find(task, id)
}
