//! The keys of a kind that rule each other out, or that would do nothing where they stand.

use holm_format::{self as format, Either, Span};

/// Reports each key that another rules out. Returns whether the kind's shape can still be built.
pub(crate) fn check(kind: &format::Kind, is_player: bool) -> bool {
    let has_seat = !matches!(*kind.seat, Either::First(false));
    let sorts = [
        ("ship", kind.ship.is_written(), &kind.ship.span),
        ("guns", kind.guns.is_written() && !kind.ship.is_written(), &kind.guns.span),
        ("vehicle", kind.vehicle.is_written(), &kind.vehicle.span),
        ("body", kind.body.is_written(), &kind.body.span),
        ("block", kind.block.is_written(), &kind.block.span),
        ("seat", has_seat && !kind.vehicle.is_written(), &kind.seat.span),
    ];
    let mut written = sorts.into_iter().filter(|(_, is_written, _)| *is_written).map(|(name, _, span)| (name, span));
    if is_player {
        let shapes = [(kind.size.is_written(), &kind.size.span), (kind.solid.is_written(), &kind.solid.span)];
        let spans = written.filter(|(name, _)| !["ship", "guns"].contains(name)).map(|(_, span)| span);
        for span in spans.chain(shapes.into_iter().filter(|(is_written, _)| *is_written).map(|(_, span)| span)) {
            leave_out(span, ": players steer themselves, and block each other with a map's `players_collide`");
        }
        kind.surface.forbid(" of the player");
        return false;
    }
    if let Some(Either::Second(movement)) = kind.movement.as_ref() {
        movement.flies.forbid(" of any kind but the player: write `floats = true`, or `vehicle = { flies = true }`");
    }
    let Some((first, _)) = written.next() else { return true };
    if let Some((_, span)) = written.next() {
        leave_out(span, &format!(" of a kind with `{first}`"));
        return false;
    }
    if ["vehicle", "body", "seat"].contains(&first) {
        let reason = format!(" of a kind with a `{first}`, which does not walk");
        kind.movement.forbid(&reason);
        kind.wander.forbid(&reason);
        kind.flee.forbid(&reason);
        if first != "vehicle" {
            kind.follow.forbid(&reason);
        }
        if first != "seat" {
            kind.floats.forbid(&reason);
        }
    } else if first == "ship" {
        kind.size.forbid(" of a ship, which has a `length` and a `beam`");
        kind.surface.forbid(" of a ship");
    }
    true
}

pub(crate) fn check_tint(kind: &format::Kind, can_tint: bool) {
    if kind.figure.tint.is_written() && !kind.figure.model.is_written() {
        let help = "`tint` names a material of a `model`; to colour a kind without one, write `colour = \"gold\"`";
        kind.figure.tint.span.report("this kind has nothing to tint", help);
    } else if kind.tint.colour.is_written() && !can_tint {
        let help = "name the material of its model that takes the colour, as in `tint = \"Shirt\"`";
        kind.tint.colour.span.report("this kind has nothing to colour", help);
    }
}

fn leave_out(span: &Span, reason: &str) {
    span.expected::<()>(&format!("left out{reason}"));
}
