//! Accounts, the tokens that lead to them, and their names.

use holm_store::{Account, Batch, Name, Role, Subject, Time, Token};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Denial, Office, Verdict};
use crate::directory::PersonId;
use crate::{lock, names, text};

/// How long a guest of one tab, and a sign-in by the host's site, are remembered.
const PASSING_SECONDS: Time = 30 * 86_400;
const TOKEN_CHARS: std::ops::RangeInclusive<usize> = 32..=256;
/// A name is tried with each suffix up to this, and then with one that is unlikely to be taken.
const TIDY_SUFFIXES: u64 = 20;
/// New guests are turned away once this many rows wait for a store that does not work.
const MOST_UNSAVED_ROWS: usize = 200_000;

/// The hash of a token. It is what the cookie of staff holds, and the store has only the hash of this in turn.
#[derive(Clone, Serialize, Deserialize)]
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

    fn key(&self) -> String {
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

    /// Someone who is here, or whose name is kept for them, or who has lately left under that name.
    pub(crate) fn holder_named(&self, typed: &str) -> Verdict<Option<Holder>> {
        let forms = names::forms(&names::clean(typed));
        // Each form may lead to another person, and letter case is the likelier slip.
        let owner = forms.iter().rev().find_map(|form| self.owner_of(form).transpose()).transpose()?;
        let owner = owner.or_else(|| lock(&self.shared.directory).formerly_named(&forms));
        owner.map_or(Ok(None), |id| self.holder(id))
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

    /// Gives them the nearest name that they can have. Returns why it is not the one that they wanted.
    pub(super) fn christen(&self, holder: &mut Holder, typed: &str, batch: &mut Batch) -> Verdict<Option<String>> {
        let wanted = names::clean(typed);
        let poses = names::poses_as_staff(&wanted) && self.role(holder.id)? == Role::Player;
        let base = if poses { names::NAMELESS } else { &wanted };
        let mut suffixes = (2..=TIDY_SUFFIXES).chain(100 + holder.id.0 % 9000..);
        let mut name = base.to_owned();
        while !self.secure_name(&name, holder.id)? {
            name = names::with_suffix(base, suffixes.next().unwrap_or_default());
        }
        if holder.account.expires.is_none() {
            for form in names::forms(&holder.account.name) {
                if self.get::<Name>(&form)?.is_some_and(|it| it.account == holder.id.0) {
                    batch.remove::<Name>(form);
                }
            }
            names::forms(&name).iter().for_each(|form| batch.put(form, &Name { account: holder.id.0 }));
        }
        let why = if poses { "could be taken for one of the staff" } else { "is taken, or looks like a name that is" };
        let notice =
            (name != wanted && name != holder.account.name).then(|| format!("“{wanted}” {why}, so you are {name}."));
        holder.account.name = name;
        Ok(notice)
    }

    /// A guest of one tab who has something to keep stays for good, and so does their name.
    pub(super) fn make_lasting(&self, holder: &mut Holder, batch: &mut Batch) -> Verdict<()> {
        if holder.account.expires.take().is_some() && !holder.account.name.is_empty() {
            self.christen(holder, &holder.account.name.clone(), batch)?;
        }
        Ok(())
    }

    /// `before` is the hash that the old password was checked against. Every other device is signed out.
    pub(crate) fn set_password(&self, credential: &Credential, before: Option<String>, hash: String) -> Verdict<()> {
        let holder = self.holder_to_change_of(credential)?.filter(|holder| holder.account.password == before);
        let (mut holder, mut batch) =
            (holder.ok_or(Denial::new("The password has just changed. Try again."))?, Batch::default());
        self.make_lasting(&mut holder, &mut batch)?;
        holder.account.epoch += u32::from(before.is_some());
        holder.account.password = Some(hash);
        self.save(&mut holder, Some(credential), batch);
        self.shared.send(holder.id, crate::host::Errand::SignOutUnless(credential.clone()));
        Ok(())
    }

    /// `checked` is the account as it was when its password was found right.
    pub(crate) fn sign_in(&self, credential: &Credential, checked: &Holder) -> Verdict<()> {
        let holder =
            self.holder_to_change(checked.id)?.filter(|holder| holder.account.password == checked.account.password);
        self.save(
            &mut holder.ok_or(Denial::forbidden("The password has just changed."))?,
            Some(credential),
            Batch::default(),
        );
        Ok(())
    }

    pub(crate) fn sign_out(&self, credential: &Credential) -> Verdict<()> {
        if let Some(Holder { id, account }) = self.holder_of(credential)? {
            let spent = Token {
                account: id.0,
                epoch: account.epoch.wrapping_sub(1),
                expires: Some(self.time + PASSING_SECONDS),
            };
            self.shared.store.put(credential.key(), &spent);
        }
        Ok(())
    }

    /// For someone whom the host's own site has signed in.
    pub(crate) fn vouch(&self, credential: &Credential, subject: &str, name: &str) -> Verdict<()> {
        self.insist(format!("subject {}", text::hash(subject)))?;
        let known = self.get::<Subject>(subject)?.map_or(Ok(None), |it| self.holder_to_change(PersonId(it.account)))?;
        let mut holder = known.map_or_else(|| self.new_holder(false), Ok)?;
        let mut batch = Batch::default().with(subject, &Subject { account: holder.id.0 });
        (holder.account.is_vouched_for, holder.account.is_invited) = (true, true);
        if lock(&self.shared.directory).person(holder.id).is_none() {
            self.christen(&mut holder, name, &mut batch)?;
        }
        self.save(&mut holder, Some(credential), batch);
        Ok(())
    }

    /// What a page may know of its own player. `Me` in `web/src/account/identity.ts`.
    pub(crate) fn describe(&self, credential: &Credential) -> Verdict<(Value, Role)> {
        let holder = self.holder_of(credential)?;
        let role = holder.as_ref().map_or(Ok(Role::Player), |holder| self.role(holder.id))?;
        let account = holder.map(|holder| holder.account).unwrap_or_default();
        let me = json!({
            "name": account.name,
            "avatar": account.avatar,
            "role": role,
            "hasPassword": account.password.is_some(),
            "isVouchedFor": account.is_vouched_for,
            "isSignedOut": self.is_signed_out(credential)?,
            "mayJoin": self.is_welcome(&account, role),
        });
        Ok((me, role))
    }

    pub(super) fn is_welcome(&self, account: &Account, role: Role) -> bool {
        !self.shared.settings.needs_invitation || account.is_invited || role > Role::Player
    }

    fn owner_of(&self, form: &str) -> Verdict<Option<PersonId>> {
        let here = lock(&self.shared.directory).named(form);
        here.map_or_else(|| Ok(self.get::<Name>(form)?.map(|name| PersonId(name.account))), |id| Ok(Some(id)))
    }

    /// Whether a name is theirs or free. No other node can then give it away.
    fn secure_name(&self, name: &str, id: PersonId) -> Verdict<bool> {
        let forms = names::forms(name);
        let owners = || Verdict::Ok([self.owner_of(&forms[0])?, self.owner_of(&forms[1])?]);
        let is_free = |owners: [Option<PersonId>; 2]| owners.into_iter().flatten().all(|owner| owner == id);
        match owners()? {
            known if !is_free(known) || known == [Some(id); 2] || self.shared.cluster.is_none() => Ok(is_free(known)),
            _ => Ok(self.claim(forms.iter().map(|form| format!("name {form}")))?.is_none() && is_free(owners()?)),
        }
    }
}
