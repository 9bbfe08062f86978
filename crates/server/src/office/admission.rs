//! From a hello to a seat: who it is, whether they may come in, and where they were.

use holm_engine::PartyId;
use holm_protocol::{ChatLine, Goodbye, Hello, VERSION};
use holm_store::{Batch, PLAYER_DATA, Place, Role, Sanction};
use holm_world::{WorldMap, same_name};

use super::{Credential, Denial, Holder, Kind, Office, Verdict, address_key, span};
use crate::chat::Line;
use crate::connection::{Connection, Ending};
use crate::crossing::{Crossing, Landing};
use crate::directory::party_key;
use crate::documents::Kept;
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

    /// For someone who is not here.
    pub(crate) fn admit(&self, connection: &mut Connection, hello: &Hello, holder: Holder) -> Result<Crossing, Ending> {
        let (shared, edition) = (self.shared, self.shared.edition());
        let place = self.enrol(connection, hello, holder, &edition).map_err(Goodbye::from)?;
        let person = connection.person;
        let friend = hello.party.as_ref().and_then(|code| connection.join_party(code, shared));
        let to_friend = friend.and_then(|friend| {
            let crossing = Crossing::to_friend(shared, &edition, person, friend, self.now);
            crossing
                .is_none()
                .then(|| connection.notify("You are in the party, but there is no room where your friend is."));
            crossing
        });
        let asked = asked_map(&edition, hello)?;
        let back = || {
            let place = place.filter(|place| asked.is_none_or(|map| same_name(&map.id, &place.map)))?;
            let map = &edition.world.maps[edition.world.find_map(&place.map)?];
            Crossing::to_map(shared, person, map, Landing::back_at(&place), self.now)
        };
        let first = asked.unwrap_or(&edition.world.maps[edition.world.start]);
        let crossing =
            to_friend.or_else(back).or_else(|| Crossing::to_map(shared, person, first, Landing::Start, self.now));
        let crossing = crossing.ok_or(Goodbye::Full)?;
        crossing.announce(connection, &edition)?;
        Ok(crossing)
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
        let (place, (data, serial)) = (self.get::<Place>(id)?, shared.store.text(PLAYER_DATA, &id.to_string())?);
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
        (connection.data, connection.data_serial) = (data.unwrap_or_default(), serial);
        connection.health = place.as_ref().and_then(|place| place.health);
        let former = place.as_ref().map(|place| PartyId(place.party));
        let party = lock(&shared.directory).add(
            id,
            connection.name.clone(),
            connection.standing.role,
            former,
            edition.world.party_size,
        );
        // Only now that it has a member can the party's data not be forgotten again.
        let kept = Kept::read(&shared.store, party_key(party))?;
        lock(&shared.documents).adopt(kept);
        Ok(place)
    }
}

fn asked_map<'a>(Edition { world, .. }: &'a Edition, hello: &Hello) -> Result<Option<&'a WorldMap>, Goodbye> {
    let find = |id: &String| world.find_map(id).map(|index| &world.maps[index]).filter(|map| map.is_open);
    hello.map.as_ref().map(|id| find(id).ok_or(Goodbye::NoSuchMap)).transpose()
}
