//! One-time codes that give a player back their account.

use holm_common::secrets;
use holm_social::{AccountId, PlayerMessage, names};
use holm_store::{AccessLink, Batch, Error, Recovery, Role, Staff, Store, Time};

use crate::audit::log_command;
use crate::invitations::OWNER_PASS_SECONDS;
use crate::refusal::{AccountResult, Refusal};
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::users::{Credential, User};
use crate::{audit, naming, sanctions, users};

/// This alphabet has no letter that looks like a digit, so a code can be read out or copied from paper.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Eight letters hold 40 bits, and guesses at a code are rate-limited like guesses at a password.
const CODE_LETTERS: usize = 8;
const CODE_SECONDS: Time = 86_400;

/// Issues a recovery code for the command line. With `makes_owner`, whoever uses the code also becomes an owner.
pub fn issue_recovery_code(
    store: &Store,
    (account, name): (u64, &str),
    makes_owner: bool,
    now: Time,
) -> Result<String, Error> {
    log_command(store, "recovery code", Some((account, name)), now);
    issue(store, Recovery { account, by: None }, makes_owner, now)
}

/// Any earlier code for that player stops working.
pub(crate) fn issue(store: &Store, recovery: Recovery, is_for_owner: bool, now: Time) -> Result<String, Error> {
    cancel_codes(store, recovery.account, now)?;
    let bytes = secrets::random_bytes::<CODE_LETTERS>();
    let code: String = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect();
    let expires = Some(now + if is_for_owner { OWNER_PASS_SECONDS } else { CODE_SECONDS });
    store.put(
        key_of(&code),
        &AccessLink { is_for_owner, recovery: Some(recovery), uses_left: 1, expires, ..AccessLink::default() },
    );
    Ok(format!("{}-{}", &code[..CODE_LETTERS / 2], &code[CODE_LETTERS / 2..]))
}

pub(crate) fn cancel_codes(store: &Store, account: u64, now: Time) -> Result<(), Error> {
    store.scan(now, |key, pass: AccessLink| {
        if pass.recovery.is_some_and(|it| it.account == account) {
            store.remove::<AccessLink>(key);
        }
    })
}

/// Letter case, spaces, dashes and letters that were taken for digits make no difference.
fn key_of(typed: &str) -> String {
    let letters = names::clean(typed).to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
    secrets::hash(&format!("recovery {}", letters.replace(|letter: char| !letter.is_alphanumeric(), "")))
}

/// Returns the account that a code opens, without spending the code.
pub fn try_code(task: &AccountTask, code: &str) -> AccountResult<Option<(User, AccessLink)>> {
    let Some(pass @ AccessLink { recovery: Some(Recovery { account, by }), .. }) = task.get(key_of(code))? else {
        return Ok(None);
    };
    // The issuer must still outrank the player. Otherwise a moderator could keep a code, and use it after being
    // dismissed or after its player joined the staff.
    if let Some(by) = by
        && task.role(AccountId(by))? <= task.role(AccountId(account))?
    {
        return Ok(None);
    }
    Ok(users::find(task, AccountId(account))?.map(|user| (user, pass)))
}

/// Signs in with a code, and signs out every other device. `password` is the hash of a new one. The old one goes.
/// Returns a notice for them if they cannot have their name back.
pub fn recover(
    task: &AccountTask,
    credential: &Credential,
    code: &str,
    password: Option<String>,
) -> AccountResult<Option<String>> {
    let spent = || Refusal::forbidden("That code has just been used.");
    let (user, _) = try_code(task, code)?.ok_or_else(spent)?;
    task.lease_account(user.id)?;
    let ((mut user, pass), mut batch) = (try_code(task, code)?.ok_or_else(spent)?, Batch::default());
    if pass.is_for_owner {
        for kind in Kind::ALL {
            sanctions::remove(task, kind, user.id)?;
        }
        task.store.put(user.id, &Staff { role: Role::Owner });
    }
    sanctions::carry_over(task, &mut user)?;
    let notice = naming::make_lasting(task, &mut user, &mut batch)?;
    (user.account.password, user.account.epoch) = (password, user.account.epoch.wrapping_add(1));
    batch.remove::<AccessLink>(key_of(code));
    let detail = if pass.is_for_owner { "used a recovery code, as an owner" } else { "used a recovery code" };
    audit::record(task, &mut batch, &user, "recover", None, detail);
    users::save(task, &mut user, Some(credential), batch);
    task.directory.send(user.id, PlayerMessage::SignOutUnless(credential.key()));
    Ok(notice)
}
