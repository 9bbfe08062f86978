//! What staff can do. The chat and `/admin` both come through [`Office::obey`], which checks the right and logs the deed.

use glam::DVec2;
use holm_engine::Region;
use holm_protocol::{Channel, Goodbye};
use holm_store::{Batch, Deed, Pass, Report, Role, Sanction, Staff, Time, serial_key};
use serde::Deserialize;

use super::{Denial, Holder, Kind, Office, Verdict, address_key, issue_invitation, span};
use crate::chat::Line;
use crate::directory::PersonId;
use crate::host::{Destination, Errand};
use crate::{lock, text};

const MOST_INVITATION_DAYS: u32 = 3650;
const MOST_INVITATION_USES: u32 = 1_000_000;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(crate) enum Order {
    Announce {
        text: String,
    },
    Mute {
        who: PersonId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
    },
    Unmute {
        who: PersonId,
    },
    Kick {
        who: PersonId,
        #[serde(default)]
        reason: String,
    },
    Ban {
        who: PersonId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
        #[serde(default)]
        by_address: bool,
    },
    Unban {
        who: PersonId,
    },
    /// To another player's side.
    Send {
        who: PersonId,
        to: PersonId,
    },
    /// To a map: its start, or `[x, z]`.
    Teleport {
        who: PersonId,
        map: String,
        at: Option<DVec2>,
    },
    Appoint {
        who: PersonId,
        role: Role,
    },
    Resolve {
        report: String,
    },
    Invite {
        uses: u32,
        days: u32,
    },
    Revoke {
        invitation: String,
    },
}

/// A line of the log, and the answer to whoever gave the order.
struct Outcome {
    action: &'static str,
    detail: String,
    answer: String,
}

fn outcome(action: &'static str, detail: impl Into<String>, answer: impl Into<String>) -> Verdict<Outcome> {
    Ok(Outcome { action, detail: detail.into(), answer: answer.into() })
}

impl Order {
    fn target(&self) -> Option<PersonId> {
        use Order::*;
        match self {
            Mute { who, .. } | Unmute { who } | Kick { who, .. } | Ban { who, .. } | Unban { who } => Some(*who),
            Send { who, .. } | Teleport { who, .. } | Appoint { who, .. } => Some(*who),
            Announce { .. } | Resolve { .. } | Invite { .. } | Revoke { .. } => None,
        }
    }
}

impl Office<'_> {
    pub(crate) fn staff(&self, holder: Option<Holder>) -> Verdict<(Holder, Role)> {
        let role = holder.as_ref().map_or(Ok(Role::Player), |holder| self.role(holder.id))?;
        holder
            .filter(|_| role > Role::Player)
            .map(|holder| (holder, role))
            .ok_or(Denial::forbidden("Only staff can do that."))
    }

    /// Returns what to tell whoever gave it.
    pub(crate) fn obey(&self, by: Option<Holder>, order: Order) -> Verdict<String> {
        let ((by, role), mut batch) = (self.staff(by)?, Batch::default());
        let find = |id| self.holder_to_change(id)?.ok_or(Denial::new("There is no such player."));
        let mut target = order.target().map(find).transpose()?;
        let Outcome { action, detail, answer } = match &mut target {
            Some(target) => {
                self.check_rank((&by, role), target, &order)?;
                self.deal_with(target, &by, order, &mut batch)?
            }
            None => self.see_to(&by, order, &mut batch)?,
        };
        self.record(&mut batch, &by, action, target.as_ref(), &detail);
        self.shared.store.write(batch);
        target.map_or(Ok(()), |target| self.renew_standing(&target))?;
        Ok(answer)
    }

    pub(super) fn record(&self, batch: &mut Batch, by: &Holder, action: &str, target: Option<&Holder>, detail: &str) {
        let deed = Deed {
            time: self.time,
            by: by.account.name.clone(),
            by_account: Some(by.id.0),
            action: action.into(),
            target: target.map(|it| it.account.name.clone()).unwrap_or_default(),
            target_account: target.map(|it| it.id.0),
            detail: detail.into(),
        };
        tracing::info!(action, by = deed.by, by_account = by.id.0, player = deed.target, detail, "moderation");
        batch.put(serial_key(self.time, self.shared.store.new_id()), &deed);
    }

    fn check_rank(&self, (by, role): (&Holder, Role), target: &Holder, order: &Order) -> Verdict<()> {
        let (is_self, theirs, name) = (by.id == target.id, self.role(target.id)?, &target.account.name);
        let why = match order {
            Order::Send { .. } | Order::Teleport { .. } if is_self => return Ok(()),
            _ if is_self => "You cannot do that to yourself.".into(),
            Order::Appoint { role: Role::Owner, .. } => "Only the link that `holm owner` prints makes an owner.".into(),
            Order::Appoint { .. } if role == Role::Owner => return Ok(()),
            Order::Appoint { .. } => "Only an owner can appoint and dismiss staff.".into(),
            _ if theirs < role => return Ok(()),
            _ => format!("{name} is on the staff too, and you do not outrank them."),
        };
        Err(Denial::forbidden(why))
    }

    fn deal_with(&self, target: &mut Holder, by: &Holder, order: Order, batch: &mut Batch) -> Verdict<Outcome> {
        let (shared, id, name) = (self.shared, target.id, target.account.name.clone());
        let sanction = |minutes: Option<u32>, reason: &str| -> Verdict<(Sanction, String)> {
            let seconds = minutes.map(|minutes| Time::from(minutes.max(1)) * 60);
            let (reason, until) = (words(reason)?, seconds.map(|seconds| self.time + seconds));
            let length = seconds.map_or("until further notice".into(), |seconds| format!("for {}", span(seconds)));
            Ok((Sanction { account: id.0, name: name.clone(), reason, until, address: None }, length))
        };
        let assert_here = |id: PersonId| {
            let here = lock(&shared.directory).person(id).map(|person| person.name.clone());
            here.ok_or(Denial::new("That player is not here just now."))
        };
        match order {
            Order::Mute { minutes, reason, .. } => {
                let (mute, length) = sanction(minutes, &reason)?;
                Kind::Mute.impose(&mute, target, batch);
                shared
                    .send(id, Errand::Notice(format!("You have been muted. {}", self.terms(&mute.reason, mute.until))));
                outcome("mute", joined(&length, &mute.reason), format!("{name} is muted {length}."))
            }
            Order::Unmute { .. } => {
                let mute = self.sanction(Kind::Mute, target)?.ok_or(Denial::new(format!("{name} is not muted.")))?;
                batch.remove::<Sanction>(Kind::Mute.key(mute.account));
                shared.send(id, Errand::Notice("You can chat again.".into()));
                outcome("unmute", "", format!("{name} can chat again."))
            }
            Order::Kick { reason, .. } => {
                let reason = assert_here(id).and(words(&reason))?;
                shared.send(id, Errand::Expel(Goodbye::Kicked, reason.clone()));
                outcome("kick", reason, format!("{name} has been kicked."))
            }
            Order::Ban { minutes, reason, by_address, .. } => {
                let (mut ban, mut length) = sanction(minutes, &reason)?;
                ban.address =
                    (by_address && !target.account.address.is_empty()).then(|| target.account.address.clone());
                self.lift_ban(id, batch)?;
                ban.address.iter().for_each(|address| batch.put(address_key(address), &ban));
                Kind::Ban.impose(&ban, target, batch);
                batch.remove::<Staff>(id);
                self.make_lasting(target, batch).map(|()| batch.put(id, &target.account))?;
                shared.send(id, Errand::Expel(Goodbye::Banned, self.terms(&ban.reason, ban.until)));
                length += if ban.address.is_some() { ", by address too" } else { "" };
                outcome("ban", joined(&length, &ban.reason), format!("{name} is banned {length}."))
            }
            Order::Unban { .. } if self.lift_ban(id, batch)? => {
                outcome("unban", "", format!("{name} is no longer banned."))
            }
            Order::Unban { .. } => Err(Denial::new(format!("{name} is not banned."))),
            Order::Send { to, .. } if to == id => Err(Denial::new("That is the same player.")),
            Order::Send { to, .. } => {
                let friend = assert_here(id).and(assert_here(to))?;
                shared.send(id, Errand::Go { to: Destination::Beside(to), by: by.id });
                outcome("teleport", format!("to {friend}"), format!("Sending {name} to {friend}."))
            }
            Order::Teleport { map, at, .. } => {
                let world = &shared.edition().world;
                let map = &world.maps
                    [assert_here(id).and(world.find_map(&map).ok_or(Denial::new("There is no such map.")))?];
                let at = at.map(|at| if map.def.level.space.is_side_view() { at.with_y(0.0) } else { at });
                if at.is_some_and(|at| !at.abs().cmple(map.def.level.space.half_size()).all()) {
                    return Err(Denial::new("That is off the map."));
                }
                let region = at.map(|centre| Region { centre, radius: 0.5, ..Region::default() });
                shared.send(id, Errand::Go { to: Destination::Map(map.id.clone(), region), by: by.id });
                let place = at.map_or(format!("to the start of {}", map.id), |at| {
                    format!("to {:.0}, {:.0} in {}", at.x, at.y, map.id)
                });
                outcome("teleport", &place, format!("Sending {name} {place}."))
            }
            Order::Appoint { role: Role::Player, .. } => {
                batch.remove::<Staff>(id);
                outcome("demote", "", format!("{name} is not on the staff."))
            }
            _ if self.get::<Sanction>(Kind::Ban.key(id))?.is_some() => Err(Denial::new(format!("{name} is banned."))),
            _ => {
                self.make_lasting(target, batch).map(|()| batch.put(id, &target.account))?;
                batch.put(id, &Staff { role: Role::Moderator });
                shared.send(id, Errand::Notice("You are now a moderator. /help lists what you can do.".into()));
                outcome("promote", "", format!("{name} is a moderator."))
            }
        }
    }

    /// For an order that is about no one player.
    fn see_to(&self, by: &Holder, order: Order, batch: &mut Batch) -> Verdict<Outcome> {
        match order {
            Order::Announce { text } => {
                let text =
                    Some(words(&text)?).filter(|text| !text.is_empty()).ok_or(Denial::new("Say what to announce."))?;
                // From nobody, so that it cannot be blocked.
                self.shared.chat.post(Line::said(
                    PersonId::default(),
                    Channel::Announcement,
                    (&by.account.name, true),
                    &text,
                ));
                outcome("announce", text, "Announced.")
            }
            Order::Resolve { report } => {
                let Report { name, by, .. } =
                    self.get(&report)?.ok_or(Denial::new("That report is closed already."))?;
                batch.remove::<Report>(report);
                outcome("resolve", format!("{by}'s report of {name}"), "The report is closed.")
            }
            Order::Invite { uses: uses @ 1..=MOST_INVITATION_USES, days: days @ 1..=MOST_INVITATION_DAYS } => {
                let link = issue_invitation(&self.shared.store, uses, days, self.time);
                outcome("invite", format!("up to {uses}, for {}", span(Time::from(days) * 86_400)), link)
            }
            Order::Revoke { invitation } => {
                self.get::<Pass>(&invitation)?
                    .filter(|pass| !pass.is_for_owner)
                    .ok_or(Denial::new("There is no such invitation."))?;
                batch.remove::<Pass>(invitation);
                outcome("revoke", "an invitation", "That link no longer works.")
            }
            _ => Err(Denial::new("An invitation is for 1 to 1,000,000 people, and 1 to 3,650 days.")),
        }
    }

    /// Returns whether there was one.
    fn lift_ban(&self, id: PersonId, batch: &mut Batch) -> Verdict<bool> {
        let Some(ban) = self.get::<Sanction>(Kind::Ban.key(id))? else { return Ok(false) };
        for key in ban.address.iter().map(|address| address_key(address)).chain([Kind::Ban.key(id)]) {
            // The address may since have been banned for somebody else.
            if self.get::<Sanction>(&key)?.is_some_and(|ban| ban.account == id.0) {
                batch.remove::<Sanction>(key);
            }
        }
        Ok(true)
    }
}

fn words(typed: &str) -> Verdict<String> {
    text::line(typed).map_err(Denial::new)
}

fn joined(length: &str, reason: &str) -> String {
    if reason.is_empty() { length.into() } else { format!("{length}: {reason}") }
}
