//! `/account`: what a page asks about its own player. Tokens and passwords come in the body, never in the address.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Extension, Json};
use holm_accounts::users::{Credential, User};
use holm_accounts::{
    AccountResult, AccountTask, Refusal, invitations, naming, party_links, personal_data, recovery, sign_in, users,
};
use holm_net::Peer;
use holm_social::names;
use holm_sso::Provider;
use holm_store::Role;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cookies;
use crate::guard::{ApiResult, MOST_BODY_BYTES, check_origin, read_json};
use crate::policy::players_url;
use crate::site::Site;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AccountRequest {
    token: String,
    /// Whether only a tab remembers the token.
    #[serde(default)]
    is_passing: bool,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Action {
    AccountQuery(AccountQuery),
    Change(Change),
}

/// A request that has an answer of its own, and changes nothing on the server.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum AccountQuery {
    /// Sets the cookie.
    Remember {
        tokens: Vec<String>,
        is_framed: bool,
    },
    /// Reads the cookie, for a page whose storage is empty.
    Recall,
    TryLink {
        secret: String,
    },
    TryCode {
        code: String,
    },
    TryParty {
        code: String,
    },
    TryName {
        name: String,
        #[serde(default)]
        secret: String,
    },
    Export,
    /// Starts to sign in through the provider. `home` is the page's own address.
    BeginProvider {
        home: String,
        is_shared: bool,
    },
}

/// A request that is answered with a description of the player after the change.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Change {
    Describe,
    Redeem {
        secret: String,
        #[serde(default)]
        name: String,
    },
    Rename {
        name: String,
    },
    SetPassword {
        password: String,
        #[serde(default)]
        current: String,
    },
    /// For this and `Recover`, the request's token is a new one, which leads to that player from now on.
    SignIn {
        name: String,
        password: String,
        #[serde(default)]
        must_be_staff: bool,
    },
    Recover {
        code: String,
        #[serde(default)]
        password: String,
    },
    /// The request's token is a new one. `guest` is that of a player who is to be linked.
    FinishProvider {
        home: String,
        code: String,
        verifier: String,
        guest: Option<String>,
    },
    SignOut,
    Delete {
        #[serde(default)]
        password: String,
    },
}

/// One request.
struct Requester<'a> {
    site: &'a Site,
    headers: HeaderMap,
    address: String,
    credential: Credential,
}

pub(crate) async fn answer(
    State(site): State<Arc<Site>>,
    Extension(peer): Extension<Peer>,
    request: Request,
) -> ApiResult<Response> {
    let (settings, headers) = (&site.settings, request.headers().clone());
    check_origin(&headers, settings)?;
    let AccountRequest { token, is_passing, action } = read_json(request, MOST_BODY_BYTES).await?;
    let requester = Requester { site: &site, headers, address: peer.key, credential: Credential::of(&token)? };
    let (answer, cookie) = match action {
        Action::AccountQuery(query) => requester.answer(query).await?,
        Action::Change(change) => {
            let is_saved = matches!(change, Change::Describe);
            let notice = requester.make(change, is_passing).await?;
            let (mut me, role) = requester.ask(sign_in::describe).await?;
            me["isSaved"] = (is_saved || site.accounts.has_saved().await).into();
            me["notice"] = notice.into();
            me["playersUrl"] = players_url(settings, &requester.headers).into();
            let is_staff_tab = is_passing && role > Role::Player;
            (me, is_staff_tab.then(|| cookies::mark_staff_tab(&requester.credential, &requester.headers, settings)))
        }
    };
    Ok(([(CACHE_CONTROL, "no-store")], AppendHeaders(cookie.map(|it| (SET_COOKIE, it))), Json(answer)).into_response())
}

impl Requester<'_> {
    async fn answer(&self, query: AccountQuery) -> AccountResult<(Value, Option<String>)> {
        let Site { accounts, settings, passwords, .. } = self.site;
        let answer = match query {
            AccountQuery::Remember { tokens, is_framed } => {
                return Ok((json!({}), Some(cookies::remember(&tokens, is_framed, &self.headers, settings))));
            }
            AccountQuery::Recall => {
                let tokens = cookies::remembered(&self.headers, settings);
                json!({ "tokens": self.ask(|task, _| keep_known(task, tokens)).await? })
            }
            AccountQuery::TryLink { secret } => {
                json!({ "isForOwner": self.ask(move |task, _| invitations::try_link(task, &secret)).await?.is_for_owner })
            }
            AccountQuery::TryCode { code } => {
                json!({ "name": passwords.try_code(accounts, &self.address, code).await?.account.name })
            }
            AccountQuery::TryParty { code } => {
                json!({ "founder": self.ask(move |it, _| party_links::founder_name(it, &code)).await? })
            }
            AccountQuery::TryName { name, secret } => {
                json!({ "objection": self.ask(move |task, own| sign_in::check_name(task, own, &name, &secret)).await? })
            }
            AccountQuery::BeginProvider { home, is_shared } => self.provider()?.begin(home, is_shared).await?,
            AccountQuery::Export => {
                passwords.take_turn(&self.address)?;
                personal_data::export(accounts, self.user().await?).await?
            }
        };
        Ok((answer, None))
    }

    /// Returns a notice for the player, if there is one.
    async fn make(&self, change: Change, is_passing: bool) -> AccountResult<Option<String>> {
        let Site { accounts, passwords, .. } = self.site;
        let made = match change {
            Change::Describe => Ok(()),
            Change::Redeem { secret, name } => {
                self.ask(move |it, own| invitations::redeem(it, own, is_passing, &secret, &name)).await
            }
            Change::Rename { name } => {
                passwords.take_turn(&self.address)?;
                let id = self.ask(move |task, own| sign_in::rename_self(task, own, &name)).await?;
                personal_data::rename_scores(accounts, id).await
            }
            Change::SetPassword { password, current } => {
                let user = self.user().await?;
                if user.account.is_vouched_for {
                    return Err(Refusal::new("You sign in on the host's own site, so you need no password here."));
                }
                self.confirm(&user, &current).await?;
                let hash = passwords.hash(&self.address, &password).await?;
                self.ask(move |task, own| sign_in::set_password(task, own, user.account.password, hash)).await
            }
            Change::SignIn { name, password, must_be_staff } => {
                let user = self.check_password(name, &password).await?;
                self.ask(move |task, own| {
                    if must_be_staff && task.role(user.id)? == Role::Player {
                        return Err(Refusal::forbidden("That player is not on the staff."));
                    }
                    sign_in::sign_in(task, own, &user)
                })
                .await
            }
            Change::Recover { code, password } => {
                passwords.try_code(accounts, &self.address, code.clone()).await?;
                let hash =
                    if password.is_empty() { None } else { Some(passwords.hash(&self.address, &password).await?) };
                return self.ask(move |task, own| recovery::recover(task, own, &code, hash)).await;
            }
            Change::FinishProvider { home, code, verifier, guest } => {
                let guest = guest.as_deref().map(Credential::of).transpose()?;
                let vouched = self.provider()?.finish(home, code, verifier).await?;
                let save = move |task: &AccountTask, own: &Credential| match &guest {
                    Some(guest) => sign_in::link(task, guest, own, &vouched),
                    None => sign_in::vouch(task, own, &vouched),
                };
                return self.ask(save).await;
            }
            Change::SignOut => self.ask(sign_in::sign_out).await,
            Change::Delete { password } => {
                let user = self.user().await?;
                passwords.take_turn(&self.address)?;
                self.confirm(&user, &password).await?;
                personal_data::delete(accounts, user.clone(), user.id).await
            }
        };
        made.map(|()| None)
    }

    fn provider(&self) -> AccountResult<Arc<Provider>> {
        self.site.passwords.take_turn(&self.address)?;
        self.site.settings.provider.clone().ok_or(Refusal::new("This server takes no sign-in tokens."))
    }

    async fn check_password(&self, name: String, password: &str) -> AccountResult<User> {
        let Site { accounts, passwords, .. } = self.site;
        let [_, form] = names::forms(&names::clean(&name));
        let user = self.ask(move |task, _| naming::find_by_name(task, &name)).await?;
        let key = user.as_ref().map_or(format!("name {form}"), key_for_tries);
        let hash = user.as_ref().and_then(|user| user.account.password.clone());
        let is_right = passwords.is_right(accounts, (&self.address, &key), password, hash).await?;
        user.filter(|_| is_right).ok_or(Refusal::forbidden("That name and password do not go together."))
    }

    /// Checks the current password, so that someone who finds a page left open cannot take its account or delete it.
    async fn confirm(&self, user: &User, password: &str) -> AccountResult<()> {
        let (Site { accounts, passwords, .. }, hash) = (self.site, user.account.password.clone());
        if hash.is_none() || passwords.is_right(accounts, (&self.address, &key_for_tries(user)), password, hash).await?
        {
            return Ok(());
        }
        Err(Refusal::forbidden("That is not your present password."))
    }

    async fn user(&self) -> AccountResult<User> {
        self.ask(|task, own| users::require_joined(users::find_by_token(task, own)?)).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&AccountTask, &Credential) -> AccountResult<T> + Send + 'static,
    ) -> AccountResult<T> {
        let own = self.credential.clone();
        self.site.accounts.ask(move |task| job(task, &own)).await
    }
}

/// The key includes the epoch, so a recovery resets the count and nobody's guesses can keep a player out.
fn key_for_tries(user: &User) -> String {
    format!("{} {}", user.id, user.account.epoch)
}

/// Empties each token that leads to nobody here. The cookie of a world at `/` also reaches one under a prefix.
fn keep_known(task: &AccountTask, mut tokens: Vec<String>) -> AccountResult<Vec<String>> {
    for token in &mut tokens {
        if Credential::of(token).map_or(Ok(None), |credential| users::find_by_token(task, &credential))?.is_none() {
            token.clear();
        }
    }
    Ok(tokens)
}
