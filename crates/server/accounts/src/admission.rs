//! Admits a player: identifies them from their hello, checks that they may join, and adds them to the directory.

use holm_common::secrets;
use holm_data::Key;
use holm_documents::Pin;
use holm_protocol::{DisconnectReason, Hello};
use holm_social::PartyId;
use holm_social::{AccountId, LastParty, Permissions, Presence};
use holm_store::{Account, Batch, LastPlace, NodeId, OwnParty, Role};
use holm_world::same_name;

use crate::refusal::{AccountResult, Refusal};
use crate::sanctions::Kind;
use crate::service::AccountTask;
use crate::users::{Credential, User};
use crate::{naming, party_links, sanctions, users};

/// Someone who may come in. Nothing is saved of a newcomer yet, so one who is turned away leaves no trace.
pub struct Visitor {
    user: User,
    credential: Option<Credential>,
}

/// Why someone cannot come in, with words for their page.
pub struct Rejection(pub DisconnectReason, pub Option<String>);

/// Someone who is now in the directory.
pub struct Admitted {
    pub id: AccountId,
    pub name: String,
    pub avatar: Option<String>,
    /// The key of their token. It is empty if they have none.
    pub token: String,
    pub permissions: Permissions,
    pub notices: Vec<String>,
    /// Keeps their saved data loaded.
    pub pin: Pin,
    pub has_progress: bool,
    pub last_place: Option<LastPlace>,
    /// Whom to go to, if they have come by a party's link.
    pub friend: Option<AccountId>,
}

impl From<DisconnectReason> for Rejection {
    fn from(disconnect: DisconnectReason) -> Self {
        Self(disconnect, None)
    }
}

impl From<Refusal> for Rejection {
    fn from(_: Refusal) -> Self {
        DisconnectReason::Unavailable.into()
    }
}

impl Visitor {
    pub fn id(&self) -> AccountId {
        self.user.id
    }

    /// The key of their token. It is empty if they have none.
    pub fn token(&self) -> String {
        self.credential.as_ref().map(Credential::key).unwrap_or_default()
    }
}

pub fn identify(task: &AccountTask, hello: &Hello, address: &str) -> Result<Visitor, Rejection> {
    let credential = hello.token.as_deref().map(Credential::of).transpose().map_err(|_| DisconnectReason::Malformed)?;
    let known = match &credential {
        Some(credential) if users::is_signed_out(task, credential)? => return Err(DisconnectReason::SignedOut.into()),
        Some(credential) => users::find_by_token(task, credential)?,
        None => None,
    };
    let mut user = known.map_or_else(|| users::create(task, hello.is_passing || hello.token.is_none()), Ok)?;
    // A page's tokens all start with its browser's mark and a dot.
    let mark = hello.token.as_ref().and_then(|token| token.split_once('.'));
    user.account.browser = mark.map(|(mark, _)| secrets::hash(mark)).unwrap_or_default();
    user.account.address = address.into();
    let role = task.role(user.id)?;
    // Someone who has no account yet cannot be listed with a ban.
    let bans = if user.account.name.is_empty() {
        sanctions::covering(task, Kind::Ban, &user)?
    } else {
        sanctions::enforce(task, Kind::Ban, &user)?
    };
    if let Some(ban) = bans.first().filter(|_| role == Role::Player) {
        return Err(Rejection(DisconnectReason::Banned, Some(sanctions::explain(task, Kind::Ban, ban))));
    } else if !users::is_welcome(task, &user.account, role) {
        return Err(DisconnectReason::Uninvited.into());
    }
    Ok(Visitor { user, credential })
}

/// Claims the player's lease, or returns the node that holds it. After a successful claim, `visitor` is up to date.
pub fn claim_player(task: &AccountTask, Visitor { user, credential }: &mut Visitor) -> AccountResult<Option<NodeId>> {
    let token = credential.as_ref().filter(|_| user.account.name.is_empty()).map(Credential::lease_key);
    if let Some(node) = task.claim(token.into_iter().chain([format!("player {}", user.id)]))? {
        return Ok(Some(node));
    }
    match credential.as_ref().map_or(Ok(None), |credential| users::lock_by_token(task, credential))? {
        // Another node has just made their account, so they start again here.
        Some(saved) if saved.id != user.id => return Ok(Some(task.store.node())),
        Some(saved) => {
            let Account { browser, address, .. } = std::mem::take(&mut user.account);
            user.account = Account { browser, address, ..saved.account };
        }
        None => {}
    }
    Ok(None)
}

/// Admits a player who is not online. If this fails, they are not left in the directory.
pub fn admit(task: &AccountTask, hello: &Hello, visitor: Visitor) -> AccountResult<Admitted> {
    let (mut admitted, party) = register_player(task, hello, visitor)?;
    let read = task.accounts.documents.read_now(&Key::party(party.0)).map_err(Refusal::from);
    let link = read.and_then(|()| hello.party.as_ref().map(|code| party_links::open(task, code)).transpose());
    if let Some(link) = link.inspect_err(|_| task.directory.remove(admitted.id))? {
        match task.directory.join_party(admitted.id, link) {
            Ok(friend) => admitted.friend = friend,
            Err(why) => admitted.notices.push(why.into()),
        }
    }
    Ok(admitted)
}

/// Saves their account, and puts them in the directory. Returns the party that they are in.
fn register_player(task: &AccountTask, hello: &Hello, visitor: Visitor) -> AccountResult<(Admitted, PartyId)> {
    let (token, Visitor { mut user, credential }) = (visitor.token(), visitor);
    let (documents, id, mut batch) = (&task.accounts.documents, user.id, Batch::default());
    let (last_place, pin) = (task.get::<LastPlace>(id)?, documents.pin(Key::player(id)));
    let own = task.get(id)?.unwrap_or(OwnParty { party: id.0, abandoned: None });
    documents.read_now(&Key::player(id))?;
    let wanted = if user.account.name.is_empty() { hello.name.clone() } else { user.account.name.clone() };
    let mut notices = Vec::from_iter(naming::assign_name(task, &mut user, &wanted, &mut batch)?);
    let permissions = sanctions::permissions_of(task, &user)?;
    if let Some(mute) = sanctions::covering(task, Kind::Mute, &user)?.first() {
        notices.push(format!("You are muted. {}", sanctions::explain(task, Kind::Mute, mute)).trim().into());
    }
    let world = task.accounts.world.current();
    let offered = |id: &String| world.avatars.iter().find(|avatar| same_name(&avatar.id, id));
    let account = &mut user.account;
    account.avatar = hello.avatar.as_ref().and_then(offered).map(|it| it.id.clone()).or(account.avatar.take());
    account.seen = task.time;
    users::save(task, &mut user, credential.as_ref(), batch);

    let Account { name, avatar, browser, .. } = user.account;
    let mut presence = Presence::new(id, name.clone(), permissions.role, PartyId(own.party));
    (presence.token, presence.browser) = (token.clone(), browser);
    let has_progress = last_place.as_ref().is_some_and(|place| place.has_progress)
        || documents.peek(&Key::player(id)).is_some_and(|saved| !saved.document.value.is_null());
    let last = LastParty {
        party: last_place.as_ref().map(|place| place.party).filter(|party| Some(*party) != own.abandoned).map(PartyId),
        link: last_place.as_ref().and_then(|place| party_links::last_link(task, place)),
        is_resuming: hello.is_resuming,
    };
    let party = task.directory.add(presence, task.take_leases(), last);
    Ok((Admitted { id, name, avatar, token, permissions, notices, pin, has_progress, last_place, friend: None }, party))
}
