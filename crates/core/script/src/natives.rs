//! The few functions through which the runtime reaches the engine. `runtime/native.ts` lists them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use glam::DVec3;
use holm_engine::{Handle, Map, Refusal};
use holm_protocol::FieldValue;
use rand::RngExt;
use rand_pcg::Pcg32;
use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Function, IntoJs, Object, Value};

use crate::Output;
use crate::budget::Budget;
use crate::commands::EntityCommand;
use crate::data::{self, Transactions};
use crate::requests::ScriptRequest;
use crate::screens::{Screens, UiEvent};
use crate::timers::Timers;

/// What a call into the engine costs, in steps, besides what it finds.
const CALL_STEPS: u64 = 10;

/// All that a script can change.
pub(crate) struct RoomState {
    pub(crate) map: Map,
    pub(crate) data: Transactions,
    pub(crate) screens: Screens,
    pub(crate) timers: Timers,
    pub(crate) outputs: Vec<Output>,
    pub(crate) commands: BTreeSet<String>,
    pub(crate) random: Pcg32,
    /// The count of ticks since the script started.
    pub(crate) ticks: u64,
    /// The date at tick zero, in milliseconds since 1970.
    pub(crate) epoch_ms: f64,
}

/// Why a call is refused, as the script is told.
pub(crate) struct Refused {
    cause: String,
    is_range_error: bool,
}

impl Refused {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_range_error: false }
    }

    pub(crate) fn out_of_range(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), is_range_error: true }
    }
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self::new(match refusal {
            Refusal::Full => "the map holds 50,000 things already",
            Refusal::Gone => "that entity is gone: check `.exists` first",
            Refusal::OffMap => "that place is off the map",
            Refusal::Immortal => "its kind has no health",
            Refusal::BadValue => "a value is out of range",
            Refusal::Unfit(why) => why,
        })
    }
}

impl From<serde_json::Error> for Refused {
    fn from(error: serde_json::Error) -> Self {
        Self::new(format!("a value is of the wrong type: {error}"))
    }
}

pub(crate) fn handle(number: f64) -> Handle {
    Handle::from_bits(number as u64)
}

/// What the native functions use to reach the room's state and to charge the budget.
#[derive(Clone)]
pub(crate) struct Bridge {
    pub(crate) room_state: Rc<RefCell<RoomState>>,
    pub(crate) budget: Rc<Budget>,
}

impl Bridge {
    pub(crate) fn natives<'js>(&self, ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
        let object = Object::new(ctx.clone())?;
        macro_rules! add {
            ($name:literal, |$room_state:ident $(, $argument:ident: $type:ty)*| $body:expr) => {
                let bridge = self.clone();
                let call = move |ctx: Ctx<'js>, $($argument: $type),*| bridge.enter(&ctx, CALL_STEPS, |$room_state, _budget| $body);
                object.set($name, Function::new(ctx.clone(), call)?)?;
            };
        }
        add!("ticks", |room_state| Ok(room_state.ticks as f64));
        add!("date", |room_state| Ok((room_state.epoch_ms + room_state.elapsed_ms()).floor()));
        add!("setTimer", |room_state, id: u64, ticks: f64, repeats: bool| {
            room_state.timers.set(id, room_state.ticks as f64 + ticks, repeats.then_some(ticks))
        });
        add!("clearTimer", |room_state, id: u64| {
            room_state.timers.clear(id);
            Ok(())
        });
        add!("addPromise", |room_state, id: u64, is_effect: bool| {
            let effects = &mut room_state.data.open.effects;
            if is_effect { &mut effects.promises } else { &mut effects.waits }.push(id);
            Ok(())
        });
        add!("kindOf", |room_state, it: f64| Ok(room_state
            .map
            .entity(handle(it))
            .map_or(-1, |facts| i32::from(facts.kind))));
        add!("position", |room_state, it: f64| Ok(room_state
            .map
            .entity(handle(it))
            .ok_or(Refusal::Gone)?
            .body
            .position
            .to_array()
            .to_vec()));
        add!("field", |room_state, it: f64, index: usize| {
            Ok(Field(
                room_state
                    .map
                    .entity(handle(it))
                    .and_then(|facts| facts.fields.get(index))
                    .ok_or(Refusal::Gone)?
                    .clone(),
            ))
        });
        add!("setField", |room_state, it: f64, index: usize, value: Value<'js>| room_state.set_field(
            handle(it),
            index,
            &value
        ));

        let bridge = self.clone();
        object.set(
            "random",
            Function::new(ctx.clone(), move || bridge.room_state.borrow_mut().random.random::<f64>())?,
        )?;
        let bridge = self.clone();
        object.set("carry", Function::new(ctx.clone(), move |steps: u64| bridge.budget.carry(steps))?)?;
        let bridge = self.clone();
        let show = move |ctx: Ctx<'js>, to: f64, slot: String, json: Option<String>, near: Opt<Vec<f64>>| {
            bridge.enter(&ctx, CALL_STEPS, |room_state, budget| {
                let player = (to >= 0.0).then(|| handle(to));
                if player.is_none() {
                    budget.spend(room_state.map.queries().player_count() as u64);
                }
                let near = near.0.and_then(|point| Some(DVec3::from_array(point.try_into().ok()?)));
                let ui_event = UiEvent { player, slot, json, near, serial: room_state.screens.next_serial() };
                room_state.screens.check_room(&ui_event, &room_state.data.open.effects.ui_events)?;
                room_state.data.open.effects.ui_events.push(ui_event);
                Ok(())
            })
        };
        object.set("show", Function::new(ctx.clone(), show)?)?;
        add!("command", |room_state, it: f64, json: String| {
            let order = serde_json::from_str::<EntityCommand>(&json)?;
            if matches!(order, EntityCommand::Attach(_) | EntityCommand::Detach(_)) {
                room_state.data.open.effects.note_attributes(handle(it), &room_state.map);
            }
            order.apply(&mut room_state.map, handle(it))
        });
        let bridge = self.clone();
        let ask = move |ctx: Ctx<'js>, json: String| {
            bridge.enter(&ctx, CALL_STEPS, |room_state, budget| {
                serde_json::from_str::<ScriptRequest>(&json)?.answer(room_state, budget)
            })
        };
        object.set("ask", Function::new(ctx.clone(), ask)?)?;
        data::add_natives(self, ctx, &object)?;
        Ok(object)
    }

    /// Once the budget is spent nothing more is done, even if the script catches the error.
    pub(crate) fn enter<T>(
        &self,
        ctx: &Ctx,
        steps: u64,
        work: impl FnOnce(&mut RoomState, &Budget) -> Result<T, Refused>,
    ) -> rquickjs::Result<T> {
        let is_left = self.budget.spend(steps);
        let result =
            if is_left { work(&mut self.room_state.borrow_mut(), &self.budget) } else { Err(Refused::new("stopped")) };
        result.map_err(|Refused { cause, is_range_error }| {
            if is_range_error { Exception::throw_range(ctx, &cause) } else { Exception::throw_message(ctx, &cause) }
        })
    }
}

impl RoomState {
    pub(crate) fn elapsed_ms(&self) -> f64 {
        self.ticks as f64 * 1000.0 / f64::from(self.map.def().level.tick_rate)
    }

    fn set_field(&mut self, entity: Handle, index: usize, value: &Value) -> Result<(), Refused> {
        let def = std::sync::Arc::clone(self.map.def());
        let kind = &def.kinds[usize::from(self.map.entity(entity).ok_or(Refusal::Gone)?.kind)];
        let text = || value.as_string()?.to_string().ok().map(FieldValue::Text);
        let value = value.as_bool().map(FieldValue::Flag).or(value.as_number().map(FieldValue::Number)).or_else(text);
        let (field, value) = kind.fields.get(index).zip(value).ok_or(Refusal::BadValue)?;
        self.data.open.effects.note_attributes(entity, &self.map);
        Ok(self.map.entity_mut(entity)?.set_field(&field.name, value)?)
    }
}

struct Field(FieldValue);

impl<'js> IntoJs<'js> for Field {
    fn into_js(self, ctx: &Ctx<'js>) -> rquickjs::Result<Value<'js>> {
        match self.0 {
            FieldValue::Flag(flag) => flag.into_js(ctx),
            FieldValue::Number(number) => number.into_js(ctx),
            FieldValue::Text(text) => text.into_js(ctx),
        }
    }
}
