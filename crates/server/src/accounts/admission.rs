//! From a hello to a seat: who it is, whether they may come in, and where they were.

use holm_data::Key;
use holm_engine::PartyId;
use holm_protocol::{Goodbye, Hello, VERSION};
use holm_store::{Account, Batch, LeaseSet, NodeId, OwnParty, Place, Role};
use holm_world::{WorldMap, same_name};

use super::{AccountResult, AccountTask, Credential, Kind, Refusal, User};
use crate::connection::Connection;
use crate::directory::Presence;
use crate::edition::WorldVersion;
use crate::transfer::{MapChoice, SpawnPoint};
use crate::{lock, text};

impl From<Refusal> for Goodbye {
    fn from(_: Refusal) -> Self {
        Self::Unavailable
    }
}

impl AccountTask<'_> {
    /// Nothing is saved of a newcomer yet, so one who is turned away leaves no trace.
    pub(crate) fn identify(&self, connection: &mut Connection, hello: &Hello) -> Result<User, Goodbye> {
        let edition = self.shared.edition();
        let is_our_page = hello.script.as_ref().is_none_or(|it| edition.files.get(&format!("assets/{it}")).is_some());
        if hello.version != VERSION || !is_our_page {
            return Err(Goodbye::OtherVersion);
        }
        asked_map(&edition, hello)?;
        connection.tab = hello.tab;
        connection.credential =
            hello.token.as_deref().map(Credential::of).transpose().map_err(|_| Goodbye::Malformed)?;
        let user = match &connection.credential {
            Some(credential) if self.is_signed_out(credential)? => return Err(Goodbye::SignedOut),
            Some(credential) => self.user_of(credential)?,
            None => None,
        };
        let mut user = user.map_or_else(|| self.new_user(hello.is_passing || hello.token.is_none()), Ok)?;
        // A page's tokens all start with its browser's mark and a dot.
        let mark = hello.token.as_ref().and_then(|token| token.split_once('.'));
        user.account.browser = mark.map(|(mark, _)| text::hash(mark)).unwrap_or_default();
        let role = self.role(user.id)?;
        user.account.address.clone_from(&connection.address);
        // Someone who has no account yet cannot be listed with a ban.
        let bans = if user.account.name.is_empty() {
            self.sanctions(Kind::Ban, &user)?
        } else {
            self.apply_sanctions(Kind::Ban, &user)?
        };
        if let Some(ban) = bans.first().filter(|_| role == Role::Player) {
            connection.explain(&self.explain(Kind::Ban, ban));
            return Err(Goodbye::Banned);
        }
        if self.is_welcome(&user.account, role) { Ok(user) } else { Err(Goodbye::Uninvited) }
    }

    /// Returns the node that has them, if any has. Otherwise they are now this node's, and `user` is up to date.
    pub(crate) fn claim_player(&self, connection: &Connection, user: &mut User) -> AccountResult<Option<NodeId>> {
        let (Some(cluster), credential) = (&self.shared.cluster, connection.credential.as_ref()) else {
            return Ok(None);
        };
        let token = credential.filter(|_| user.account.name.is_empty()).map(Credential::lease_key);
        if let Some(node) = self.claim(token.into_iter().chain([format!("player {}", user.id)]))? {
            return Ok(Some(node));
        }
        match credential.map_or(Ok(None), |credential| self.user_to_change_of(credential))? {
            // Another node has just made their account, so they start again here.
            Some(saved) if saved.id != user.id => return Ok(Some(cluster.id)),
            Some(saved) => user.account = Account { browser: user.account.browser.clone(), ..saved.account },
            None => {}
        }
        Ok(None)
    }

    /// For someone who is not here. Returns where they would go, with the first choice first.
    pub(crate) fn admit(
        &self,
        connection: &mut Connection,
        hello: &Hello,
        user: User,
    ) -> Result<Vec<MapChoice>, Goodbye> {
        let edition = self.shared.edition();
        let (place, asked) = (self.register(connection, hello, user, &edition)?, asked_map(&edition, hello)?);
        let link = hello.party.as_ref().map(|code| self.open_party_link(code)).transpose()?;
        let friend = link.and_then(|link| connection.join_party(link, self.shared));
        let back = place.filter(|place| asked.is_none_or(|map| same_name(&map.id, &place.map)));
        let back = back.filter(|place| edition.world.find_map(&place.map).is_some());
        let first = asked.unwrap_or(&edition.world.maps[edition.world.start]);
        let back = back.map(|place| MapChoice::map(&place.map, SpawnPoint::back_at(&place)));
        Ok([friend.map(MapChoice::beside), back, Some(MapChoice::map(&first.id, SpawnPoint::Start))]
            .into_iter()
            .flatten()
            .collect())
    }

    /// Gives the connection all that is saved of them, and puts them in the directory. Returns where they last were.
    fn register(
        &self,
        connection: &mut Connection,
        hello: &Hello,
        mut user: User,
        edition: &WorldVersion,
    ) -> AccountResult<Option<Place>> {
        let (shared, id, mut batch) = (self.shared, user.id, Batch::default());
        let (place, pin) = (self.get::<Place>(id)?, shared.documents.pin(Key::player(id)));
        let own = self.get(id)?.unwrap_or(OwnParty { party: id.0, abandoned: None });
        shared.documents.read_now(&Key::player(id))?;
        let wanted = if user.account.name.is_empty() { hello.name.clone() } else { user.account.name.clone() };
        if let Some(notice) = self.assign_name(&mut user, &wanted, &mut batch)? {
            connection.notify(notice);
        }
        let permissions = self.permissions(&user)?;
        if let Some(mute) = self.sanctions(Kind::Mute, &user)?.first() {
            connection.notify(format!("You are muted. {}", self.explain(Kind::Mute, mute)).trim());
        }
        let offered = |id: &String| edition.world.avatars.iter().find(|avatar| same_name(&avatar.id, id));
        let account = &mut user.account;
        account.avatar = hello.avatar.as_ref().and_then(offered).map(|it| it.id.clone()).or(account.avatar.take());
        (account.address, account.seen) = (connection.address.clone(), self.time);
        *connection.permissions = permissions;
        self.save(&mut user, connection.credential.as_ref(), batch);

        let mut presence =
            Presence::new(id, user.account.name.clone(), connection.permissions.role, PartyId(own.party));
        presence.token = connection.credential.as_ref().map(Credential::key).unwrap_or_default();
        presence.browser = user.account.browser;
        (connection.person, connection.name, connection.avatar) = (id, user.account.name, user.account.avatar);
        connection.pin = Some(pin);
        connection.health = place.as_ref().and_then(|place| place.health);
        connection.has_progress = place.as_ref().is_some_and(|place| place.has_progress)
            || shared.documents.peek(&Key::player(id)).is_some_and(|saved| !saved.document.value.is_null());
        let lease_set = self.lease_set.replace(LeaseSet::new(&shared.store));
        let link = place.as_ref().and_then(|place| self.last_party_link(place));
        let mut directory = lock(&shared.directory);
        // A visit goes on if the friends are still playing, or if only the connection or the server was lost.
        let last = place.as_ref().map(|place| place.party).filter(|party| Some(*party) != own.abandoned).map(PartyId);
        let visited = last.filter(|party| hello.is_resuming || directory.members(*party).any(|(other, _)| other != id));
        let party = directory.add(presence, lease_set, visited, link);
        drop(directory);
        shared.documents.read_now(&Key::party(party.0))?;
        Ok(place)
    }
}

fn asked_map<'a>(WorldVersion { world, .. }: &'a WorldVersion, hello: &Hello) -> Result<Option<&'a WorldMap>, Goodbye> {
    let find = |id: &String| world.find_map(id).map(|index| &world.maps[index]).filter(|map| map.is_open);
    hello.map.as_ref().map(|id| find(id).ok_or(Goodbye::NoSuchMap)).transpose()
}
