//! From a hello to a seat: who it is, whether they may come in, and where they were.

use holm_data::Key;
use holm_engine::PartyId;
use holm_protocol::{ChatLine, Goodbye, Hello, VERSION};
use holm_store::{Account, Batch, Hold, NodeId, OwnParty, Place, Role, Sanction};
use holm_world::{WorldMap, same_name};

use super::{Credential, Denial, Holder, Kind, Office, Verdict, address_key, span};
use crate::chat::Line;
use crate::connection::Connection;
use crate::crossing::{Landing, Wish};
use crate::edition::Edition;
use crate::{lock, text};

impl From<Denial> for Goodbye {
    fn from(_: Denial) -> Self {
        Self::Unavailable
    }
}

impl Office<'_> {
    /// Nothing is saved yet, so someone who is turned away leaves no trace.
    pub(crate) fn identify(&self, connection: &mut Connection, hello: &Hello) -> Result<Holder, Goodbye> {
        let edition = self.shared.edition();
        let is_our_page = hello.script.as_ref().is_none_or(|it| edition.files.get(&format!("assets/{it}")).is_some());
        if hello.version != VERSION || !is_our_page {
            return Err(Goodbye::OtherVersion);
        }
        asked_map(&edition, hello)?;
        connection.tab = hello.tab;
        connection.credential =
            hello.token.as_deref().map(Credential::of).transpose().map_err(|_| Goodbye::Malformed)?;
        let holder = match &connection.credential {
            Some(credential) if self.is_signed_out(credential)? => return Err(Goodbye::SignedOut),
            Some(credential) => self.holder_of(credential)?,
            None => None,
        };
        let mut holder = holder.map_or_else(|| self.new_holder(hello.is_passing || hello.token.is_none()), Ok)?;
        // A page's tokens all start with its browser's mark and a dot.
        let mark = hello.token.as_ref().and_then(|token| token.split_once('.'));
        holder.account.browser = mark.map(|(mark, _)| text::hash(mark)).unwrap_or_default();
        let role = self.role(holder.id)?;
        let ban = self.sanction(Kind::Ban, &holder)?.or(self.get::<Sanction>(address_key(&connection.address))?);
        if let Some(ban) = ban.filter(|_| role == Role::Player) {
            // The reason is between the staff and that player, not whoever shares their address.
            let reason = match ban.address {
                _ if ban.account == holder.id.0 => ban.reason.as_str(),
                Some(_) => "The ban is on this network's address.",
                None => "The ban is on this browser's guests.",
            };
            connection.explain(&self.terms(reason, ban.until));
            return Err(Goodbye::Banned);
        }
        if self.is_welcome(&holder.account, role) { Ok(holder) } else { Err(Goodbye::Uninvited) }
    }

    /// Returns the node that has them, if any has. Otherwise they are now this node's, and `holder` is up to date.
    pub(crate) fn claim_player(&self, connection: &Connection, holder: &mut Holder) -> Verdict<Option<NodeId>> {
        let (Some(cluster), credential) = (&self.shared.cluster, connection.credential.as_ref()) else {
            return Ok(None);
        };
        let token = credential.filter(|_| holder.account.name.is_empty()).map(Credential::lease_key);
        if let Some(node) = self.claim(token.into_iter().chain([format!("player {}", holder.id)]))? {
            return Ok(Some(node));
        }
        match credential.map_or(Ok(None), |credential| self.holder_to_change_of(credential))? {
            // Another node has just made their account, so they start again here.
            Some(saved) if saved.id != holder.id => return Ok(Some(cluster.id)),
            Some(saved) => holder.account = Account { browser: holder.account.browser.clone(), ..saved.account },
            None => {}
        }
        Ok(None)
    }

    /// For someone who is not here. Returns where they would go, with the first choice first.
    pub(crate) fn admit(
        &self,
        connection: &mut Connection,
        hello: &Hello,
        holder: Holder,
    ) -> Result<Vec<Wish>, Goodbye> {
        let edition = self.shared.edition();
        let (place, asked) = (self.enrol(connection, hello, holder, &edition)?, asked_map(&edition, hello)?);
        hello.party.iter().try_for_each(|code| self.read_party(code))?;
        let friend = hello.party.as_ref().and_then(|code| connection.join_party(code, self.shared));
        let back = place.filter(|place| asked.is_none_or(|map| same_name(&map.id, &place.map)));
        let back = back.filter(|place| edition.world.find_map(&place.map).is_some());
        let first = asked.unwrap_or(&edition.world.maps[edition.world.start]);
        let back = back.map(|place| Wish::map(&place.map, Landing::back_at(&place)));
        Ok([friend.map(Wish::beside), back, Some(Wish::map(&first.id, Landing::Start))].into_iter().flatten().collect())
    }

    /// Before someone joins the party that has this code, which may so far have been on other nodes alone.
    pub(crate) fn read_party(&self, code: &str) -> Verdict<()> {
        let party = lock(&self.shared.directory).party_with_code(code);
        Ok(party.map_or(Ok(()), |party| self.shared.documents.read_now(&Key::party(party.0)))?)
    }

    /// What to tell someone who is banned or muted.
    pub(super) fn terms(&self, reason: &str, until: Option<holm_store::Time>) -> String {
        let length = until.map(|until| format!("It ends in {}.", span(until - self.time)));
        let stop = if reason.ends_with(char::is_alphanumeric) { "." } else { "" };
        format!("{reason}{stop} {}", length.unwrap_or_default()).trim().into()
    }

    /// Gives the connection all that is saved of them, and puts them in the directory. Returns where they last were.
    fn enrol(
        &self,
        connection: &mut Connection,
        hello: &Hello,
        mut holder: Holder,
        edition: &Edition,
    ) -> Verdict<Option<Place>> {
        let (shared, id, mut batch) = (self.shared, holder.id, Batch::default());
        let (place, pin) = (self.get::<Place>(id)?, shared.documents.pin(Key::player(id)));
        let own = self.get(id)?.unwrap_or(OwnParty { party: id.0, abandoned: None });
        shared.documents.read_now(&Key::player(id))?;
        let (standing, former_name) = (self.standing(&holder)?, holder.account.name.clone());
        // A name is shown to all, so it would be a way for the muted to speak.
        let may_rename = standing.muted_until <= self.time && !holder.account.is_vouched_for;
        let keeps_name = hello.is_resuming || !may_rename || hello.name.trim().is_empty();
        let wanted = if keeps_name && !holder.account.name.is_empty() {
            holder.account.name.clone()
        } else {
            hello.name.clone()
        };
        self.christen(&mut holder, &wanted, &mut batch)?.into_iter().for_each(|notice| connection.notify(notice));
        if !former_name.is_empty() && former_name != holder.account.name {
            let text = format!("{former_name} is now {}.", holder.account.name);
            shared.chat.post(Line::new(id, ChatLine::Notice { text }));
        }
        let offered = |id: &String| edition.world.avatars.iter().find(|avatar| same_name(&avatar.id, id));
        let account = &mut holder.account;
        account.avatar = hello.avatar.as_ref().and_then(offered).map(|it| it.id.clone()).or(account.avatar.take());
        (account.address, account.seen) = (connection.address.clone(), self.time);
        *connection.standing = standing;
        self.save(&mut holder, connection.credential.as_ref(), batch);

        (connection.person, connection.name, connection.avatar) = (id, holder.account.name, holder.account.avatar);
        connection.pin = Some(pin);
        connection.health = place.as_ref().and_then(|place| place.health);
        let (person, hold) =
            ((id, connection.name.clone(), connection.standing.role), self.hold.replace(Hold::new(&shared.store)));
        let mut directory = lock(&shared.directory);
        // A visit goes on if the friends are still playing, or if only the connection or the server was lost.
        let last = place.as_ref().map(|place| place.party).filter(|party| Some(*party) != own.abandoned).map(PartyId);
        let visited = last.filter(|party| hello.is_resuming || directory.members(*party).any(|(other, _)| other != id));
        let party = directory.add(person, hold, PartyId(own.party), visited);
        drop(directory);
        shared.documents.read_now(&Key::party(party.0))?;
        Ok(place)
    }
}

fn asked_map<'a>(Edition { world, .. }: &'a Edition, hello: &Hello) -> Result<Option<&'a WorldMap>, Goodbye> {
    let find = |id: &String| world.find_map(id).map(|index| &world.maps[index]).filter(|map| map.is_open);
    hello.map.as_ref().map(|id| find(id).ok_or(Goodbye::NoSuchMap)).transpose()
}
