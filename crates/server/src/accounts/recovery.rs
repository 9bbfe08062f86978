//! One-time codes that give a player back their account.

use holm_store::{AccessLink, AuditEntry, Batch, Error, Recovery, Role, Staff, Store, Time, serial_key};

use super::passes::OWNER_PASS_SECONDS;
use super::{AccountResult, AccountTask, Credential, Kind, Refusal, User};
use crate::directory::AccountId;
use crate::host::PlayerMessage;
use crate::text;

/// It has no letter that looks like a digit, so a code can be read out or copied from paper.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// That is 40 bits, and guesses are limited as those at a password are.
const CODE_LETTERS: usize = 8;
const CODE_SECONDS: Time = 86_400;

/// For the command line. With `makes_owner`, whoever uses the code is also an owner from then on.
pub fn issue_recovery_code(
    store: &Store,
    (account, name): (u64, &str),
    makes_owner: bool,
    now: Time,
) -> Result<String, Error> {
    log_command(store, "recovery code", Some((account, name)), now);
    issue(store, Recovery { account, by: None }, makes_owner, now)
}

/// Adds something that was done from the command line to the moderation log.
pub fn log_command(store: &Store, action: &str, player: Option<(u64, &str)>, now: Time) {
    let (by, action, detail) = ("The command line".into(), action.into(), String::new());
    let (target, target_account) = player.map(|(account, name)| (name.into(), Some(account))).unwrap_or_default();
    let entry = AuditEntry { time: now, by, by_account: None, action, target, target_account, detail };
    store.put(serial_key(now, store.new_id()), &entry);
}

/// Any earlier code for that player stops working.
pub(super) fn issue(store: &Store, recovery: Recovery, is_for_owner: bool, now: Time) -> Result<String, Error> {
    cancel_codes(store, recovery.account, now)?;
    let bytes = text::random_bytes::<CODE_LETTERS>();
    let code: String = bytes.iter().map(|byte| char::from(ALPHABET[usize::from(byte % 32)])).collect();
    let expires = Some(now + if is_for_owner { OWNER_PASS_SECONDS } else { CODE_SECONDS });
    store.put(
        key_of(&code),
        &AccessLink { is_for_owner, recovery: Some(recovery), uses_left: 1, expires, ..AccessLink::default() },
    );
    Ok(format!("{}-{}", &code[..CODE_LETTERS / 2], &code[CODE_LETTERS / 2..]))
}

pub(super) fn cancel_codes(store: &Store, account: u64, now: Time) -> Result<(), Error> {
    store.scan(now, |key, pass: AccessLink| {
        if pass.recovery.is_some_and(|it| it.account == account) {
            store.remove::<AccessLink>(key);
        }
    })
}

/// Letter case, spaces, dashes and letters that were taken for digits make no difference.
fn key_of(typed: &str) -> String {
    let letters = crate::names::clean(typed).to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
    text::hash(&format!("recovery {}", letters.replace(|letter: char| !letter.is_alphanumeric(), "")))
}

impl AccountTask<'_> {
    /// Whose account a code opens. It uses nothing up.
    pub(crate) fn try_code(&self, code: &str) -> AccountResult<Option<(User, AccessLink)>> {
        let Some(pass @ AccessLink { recovery: Some(Recovery { account, by }), .. }) = self.get(key_of(code))? else {
            return Ok(None);
        };
        // Or a moderator could keep a code until they were dismissed, or until its player was appointed.
        if let Some(by) = by
            && self.role(AccountId(by))? <= self.role(AccountId(account))?
        {
            return Ok(None);
        }
        Ok(self.user(AccountId(account))?.map(|user| (user, pass)))
    }

    /// Signs in with a code, and signs out every other device. `password` is the hash of a new one. The old one goes.
    /// Returns a notice for them if they cannot have their name back.
    pub(crate) fn recover(
        &self,
        credential: &Credential,
        code: &str,
        password: Option<String>,
    ) -> AccountResult<Option<String>> {
        let spent = || Refusal::forbidden("That code has just been used.");
        let (user, _) = self.try_code(code)?.ok_or_else(spent)?;
        self.lease_account(user.id)?;
        let ((mut user, pass), mut batch) = (self.try_code(code)?.ok_or_else(spent)?, Batch::default());
        if pass.is_for_owner {
            for kind in Kind::ALL {
                self.remove_sanction(kind, user.id)?;
            }
            self.shared.store.put(user.id, &Staff { role: Role::Owner });
        }
        self.carry_sanctions(&mut user)?;
        let notice = self.make_lasting(&mut user, &mut batch)?;
        (user.account.password, user.account.epoch) = (password, user.account.epoch.wrapping_add(1));
        batch.remove::<AccessLink>(key_of(code));
        let detail = if pass.is_for_owner { "used a recovery code, as an owner" } else { "used a recovery code" };
        self.record(&mut batch, &user, "recover", None, detail);
        self.save(&mut user, Some(credential), batch);
        self.shared.send(user.id, PlayerMessage::SignOutUnless(credential.clone()));
        Ok(notice)
    }
}
