//! What a player does with their own account: signing in and out, passwords, and their name.

use holm_common::secrets;
use holm_data::Key;
use holm_social::{AccountId, PlayerMessage};
use holm_store::{Batch, DOCUMENTS, LastPlace, OwnParty, PLAYER_DATA, Role, Subject, Token};
use serde_json::{Value, json};

use crate::naming::Objection;
use crate::refusal::{AccountResult, Refusal};
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::users::{Credential, PASSING_SECONDS, User};
use crate::{invitations, naming, sanctions, users};

/// `before` is the hash that the old password was checked against. Every other device is signed out.
pub fn set_password(
    task: &AccountTask,
    credential: &Credential,
    before: Option<String>,
    hash: String,
) -> AccountResult<()> {
    let user = users::lock_by_token(task, credential)?.filter(|user| user.account.password == before);
    let (mut user, mut batch) =
        (user.ok_or(Refusal::new("The password has just changed. Try again."))?, Batch::default());
    sanctions::carry_over(task, &mut user)?;
    naming::make_lasting(task, &mut user, &mut batch)?;
    user.account.epoch += u32::from(before.is_some());
    user.account.password = Some(hash);
    users::save(task, &mut user, Some(credential), batch);
    if before.is_some() {
        task.directory.send(user.id, PlayerMessage::SignOutUnless(credential.key()));
    }
    Ok(())
}

/// `checked` is the account as it was when its password was found right.
pub fn sign_in(task: &AccountTask, credential: &Credential, checked: &User) -> AccountResult<()> {
    let user = users::lock(task, checked.id)?;
    let user = user.filter(|user| user.account.password == checked.account.password);
    let mut user = user.ok_or(Refusal::forbidden("The password has just changed."))?;
    users::save(task, &mut user, Some(credential), Batch::default());
    Ok(())
}

/// Revokes a token, and ends any connection that has it.
pub fn sign_out(task: &AccountTask, credential: &Credential) -> AccountResult<()> {
    let Some(mut user) = users::lock_by_token(task, credential)? else { return Ok(()) };
    let (epoch, expires) = (user.account.epoch.wrapping_sub(1), Some(task.time + PASSING_SECONDS));
    let mut batch = Batch::default().with(credential.key(), &Token { account: user.id.0, epoch, expires });
    // Nobody can come back to this guest, and there is nothing to recover, so their name is free again.
    if user.account.password.is_none() && !user.account.is_vouched_for && !has_progress(task, &user)? {
        naming::release_name(task, &user, &mut batch)?;
        user.account.expires = expires;
    }
    users::save(task, &mut user, None, batch);
    task.directory.send(user.id, PlayerMessage::SignOut(credential.key()));
    Ok(())
}

/// Someone whom the host's own site or provider vouches for.
pub struct Vouched {
    pub subject: String,
    pub name: String,
    pub is_invited: bool,
}

/// Signs them in. Returns a notice if they cannot have the name that was given.
pub fn vouch(task: &AccountTask, credential: &Credential, vouched: &Vouched) -> AccountResult<Option<String>> {
    let user = lock_subject(task, &vouched.subject)?.map_or_else(|| users::create(task, false), Ok)?;
    save_vouched(task, credential, vouched, user, Batch::default())
}

/// Like [`vouch`], but the player who has the token `own` becomes them, and keeps all that they have.
pub fn link(
    task: &AccountTask,
    own: &Credential,
    credential: &Credential,
    vouched: &Vouched,
) -> AccountResult<Option<String>> {
    if lock_subject(task, &vouched.subject)?.is_some() {
        return Err(Refusal::new("That account already has a player here, so it has not been linked to this one."));
    }
    let (mut user, mut batch) = (users::require_joined(users::lock_by_token(task, own)?)?, Batch::default());
    if user.account.is_vouched_for || user.account.password.is_some() {
        return Err(Refusal::new("Only a guest can be linked."));
    }
    sanctions::carry_over(task, &mut user)?;
    naming::make_lasting(task, &mut user, &mut batch)?;
    // The guest's token must not go on leading to them, since a shared browser may remember it.
    user.account.epoch += 1;
    let id = user.id;
    let notice = save_vouched(task, credential, vouched, user, batch)?;
    task.directory.send(id, PlayerMessage::SignOutUnless(credential.key()));
    Ok(notice)
}

fn lock_subject(task: &AccountTask, subject: &str) -> AccountResult<Option<User>> {
    task.require_lease(format!("subject {}", secrets::hash(subject)))?;
    task.get::<Subject>(subject)?.map_or(Ok(None), |it| users::lock(task, AccountId(it.account)))
}

fn save_vouched(
    task: &AccountTask,
    credential: &Credential,
    Vouched { subject, name, is_invited }: &Vouched,
    mut user: User,
    batch: Batch,
) -> AccountResult<Option<String>> {
    let (mut batch, mut notice) = (batch.with(subject, &Subject { account: user.id.0 }), None);
    user.account.is_vouched_for = true;
    user.account.is_invited |= is_invited;
    let keeps_name = user.account.is_named_by_staff || (name.is_empty() && !user.account.name.is_empty());
    if !task.directory.is_online(user.id) && !keeps_name {
        notice = naming::assign_name(task, &mut user, name, &mut batch)?;
    }
    users::save(task, &mut user, Some(credential), batch);
    Ok(notice)
}

/// Returns what a page may know of its own player, in the shape of `Me` in `web/src/ui/account/identity.ts`.
pub fn describe(task: &AccountTask, credential: &Credential) -> AccountResult<(Value, Role)> {
    let user = users::find_by_token(task, credential)?;
    let role = user.as_ref().map_or(Ok(Role::Player), |user| task.role(user.id))?;
    let has_progress = user.as_ref().map_or(Ok(false), |user| has_progress(task, user))?;
    let account = user.map(|user| user.account).unwrap_or_default();
    let me = json!({
        "name": account.name,
        "avatar": account.avatar,
        "role": role,
        "hasPassword": account.password.is_some(),
        "hasProgress": has_progress,
        "isVouchedFor": account.is_vouched_for,
        "isSignedOut": users::is_signed_out(task, credential)?,
        "mayJoin": users::is_welcome(task, &account, role),
    });
    Ok((me, role))
}

/// Whether a player has anything, other than a name, that a new guest lacks.
fn has_progress(task: &AccountTask, User { id, account }: &User) -> AccountResult<bool> {
    let (store, party) = (task.store, task.get::<OwnParty>(id)?.map_or(id.0, |own| own.party));
    Ok((account.is_invited && task.accounts.needs_invitation())
        || task.role(*id)? > Role::Player
        || task.get::<LastPlace>(id)?.is_some_and(|place| place.has_progress)
        || store.text(PLAYER_DATA, &id.to_string())?.0.is_some()
        || store.text(DOCUMENTS, Key::party(party).as_str())?.0.is_some())
}

/// Checks a name for the join screen. With the secret of an owner's link, the rules for staff names apply.
pub fn check_name(
    task: &AccountTask,
    credential: &Credential,
    typed: &str,
    secret: &str,
) -> AccountResult<Option<Objection>> {
    let id = users::find_by_token(task, credential)?.map(|user| user.id).unwrap_or_default();
    let is_staff =
        task.role(id)? > Role::Player || invitations::try_link(task, secret).is_ok_and(|pass| pass.is_for_owner);
    naming::object_to(task, typed, id, is_staff)
}

pub fn rename_self(task: &AccountTask, credential: &Credential, typed: &str) -> AccountResult<AccountId> {
    let mut user = users::require_joined(users::lock_by_token(task, credential)?)?;
    let permissions = sanctions::permissions_of(task, &user)?;
    // A name is shown to all, so it would be a way for the muted to speak.
    let is_muted = permissions.muted_until > task.time
        || (task.accounts.social.rules.current().saved.is_chat_muted && !permissions.is_staff());
    if is_muted || !sanctions::covering(task, Kind::Ban, &user)?.is_empty() {
        return Err(Refusal::forbidden("You cannot change your name while you are muted or banned."));
    } else if user.account.is_vouched_for {
        return Err(Refusal::forbidden("Your name comes from the host's own site."));
    } else if user.account.is_named_by_staff && !permissions.is_staff() {
        return Err(Refusal::forbidden("The staff chose your name, so ask them to change it."));
    }
    naming::rename(task, &mut user, typed, permissions.is_staff())?;
    Ok(user.id)
}
