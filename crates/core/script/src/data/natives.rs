//! The functions behind a script's views of saved data. `DataNative` in `runtime/native.ts` lists them.
//!
//! The runtime has checked every value against its shape. Each function does all of its work or none.

use std::rc::Rc;
use std::sync::Arc;

use holm_data::{Key, List, MOST_ITEMS, Object, Shape, Value};
use rquickjs::class::{JsClass, Readable, Trace, Tracer};
use rquickjs::function::{Constructor, Opt};
use rquickjs::{Class, Ctx, Function, IntoJs, JsLifetime};

use super::Transactions;
use super::cursor::Cursor;
use crate::budget::Budget;
use crate::natives::{Bridge, Refused};

/// What a call costs, in steps.
const CALL_STEPS: u64 = 2;

struct Reference(Rc<Cursor>);

type Held<'js> = Class<'js, Reference>;

impl<'js> Trace<'js> for Reference {
    fn trace<'a>(&self, _: Tracer<'a, 'js>) {}
}

#[expect(unsafe_code, reason = "the trait is unsafe, and its derive macro would be a dependency for this alone")]
// SAFETY: a reference holds no JavaScript value, so it has no lifetime to change.
unsafe impl JsLifetime<'_> for Reference {
    type Changed<'to> = Self;
}

impl<'js> JsClass<'js> for Reference {
    const NAME: &'static str = "Cursor";
    type Mutable = Readable;

    fn constructor(_: &Ctx<'js>) -> rquickjs::Result<Option<Constructor<'js>>> {
        Ok(None)
    }
}

impl<'js> IntoJs<'js> for Reference {
    fn into_js(self, ctx: &Ctx<'js>) -> rquickjs::Result<rquickjs::Value<'js>> {
        Class::instance(ctx.clone(), self).map(Class::into_value)
    }
}

/// A flag, a number or a text. For a list or an object, the script is given its identity instead.
struct Scalar(Value);

impl<'js> IntoJs<'js> for Scalar {
    fn into_js(self, ctx: &Ctx<'js>) -> rquickjs::Result<rquickjs::Value<'js>> {
        match self.0 {
            Value::Flag(flag) => flag.into_js(ctx),
            Value::Number(number) => number.into_js(ctx),
            Value::Text(text) => (*text).into_js(ctx),
            other => other.identity().map(|identity| identity as f64).into_js(ctx),
        }
    }
}

fn cursor(held: &Held) -> Rc<Cursor> {
    Rc::clone(&held.borrow().0)
}

pub(crate) fn add_natives<'js>(
    bridge: &Bridge,
    ctx: &Ctx<'js>,
    object: &rquickjs::Object<'js>,
) -> rquickjs::Result<()> {
    macro_rules! add {
        ($name:literal, |$data:ident, $budget:pat_param $(, $argument:ident: $type:ty)*| $body:expr) => {
            let bridge = bridge.clone();
            let call = move |ctx: Ctx<'js>, $($argument: $type),*| {
                bridge.enter(&ctx, CALL_STEPS, |room_state, $budget| {
                    let $data = &mut room_state.data;
                    $body
                })
            };
            object.set($name, Function::new(ctx.clone(), call)?)?;
        };
    }
    add!("open", |data, _, key: String| {
        let key = Key::from(&*key);
        Ok(Reference(Cursor::root(key.clone(), data.documents.schema.shape_of(&key))))
    });
    add!("openField", |_data, _, parent: Held<'js>, key: String| Ok(cursor(&parent).field(&key).map(Reference)));
    add!("openItem", |data, _, list: Held<'js>, index: usize| Ok(cursor(&list).item(index, data).map(Reference)));
    add!("moveTo", |data, _, item: Held<'js>, index: usize| Ok(cursor(&item).move_to(index, data)));
    add!("detach", |data, _, it: Held<'js>| {
        cursor(&it).detach(data);
        Ok(())
    });
    add!("getField", |data, _, it: Held<'js>, key: String| {
        let value = cursor(&it).read(Some(&key), data);
        Ok(Scalar(value.as_object().and_then(|object| object.get(&key).cloned()).unwrap_or_default()))
    });
    add!("getItem", |data, _, it: Held<'js>, index: usize| {
        let value = cursor(&it).read(None, data);
        Ok(Scalar(value.as_list().and_then(|list| list.get(index).cloned()).unwrap_or_default()))
    });
    add!("length", |data, budget, it: Held<'js>| Ok(allow_for(&cursor(&it).read(None, data), budget)));
    add!("keys", |data, budget, it: Held<'js>| {
        let value = cursor(&it).read(None, data);
        budget.spend(allow_for(&value, budget) as u64);
        Ok(value.as_object().into_iter().flat_map(Object::entries).map(|(key, _)| key.to_string()).collect::<Vec<_>>())
    });
    add!("allowFor", |_data, budget, items: usize| {
        budget.allow_for(0, items);
        Ok(())
    });
    add!("putField", |data, budget, it: Held<'js>, key: String, json: Option<String>, parts: Opt<Vec<Held<'js>>>| {
        let value = json.map(|json| parse(&json, cursor(&it).shape.part(&key), &parts, data)).transpose()?;
        set_field(&cursor(&it), key, value, data, budget)
    });
    add!("splice", |data, budget, it: Held<'js>, from: usize, to: usize, json: String, parts: Opt<Vec<Held<'js>>>| {
        let items = parse(&json, Some(&cursor(&it).shape), &parts, data)?;
        let items = items.as_list().into_iter().flat_map(List::iter).cloned().collect();
        splice(&cursor(&it), (from, to), items, data, budget)?;
        for part in parts.iter().flatten() {
            cursor(part).reattach();
        }
        Ok(())
    });
    add!("erase", |data, _, key: String| data.write(&Key::from(&*key), Value::Null));
    add!("retain", |data, _, key: String| {
        data.retain(&Key::from(&*key));
        Ok(())
    });
    add!("addUpdate", |data, _, id: u64, key: String| data.add_update(id, Key::from(&*key)));
    add!("endUpdate", |data, _, has_thrown: bool| {
        data.end_update(has_thrown);
        Ok(())
    });
    Ok(())
}

/// Gives the handler time to work on all of a list or a table. Returns its length.
fn allow_for(value: &Value, budget: &Budget) -> usize {
    let length = value.as_list().map(List::len).or(value.as_object().map(Object::len)).unwrap_or_default();
    budget.allow_for(value.identity().unwrap_or_default(), length);
    length
}

/// Without a value, the key is removed.
fn set_field(
    cursor: &Cursor,
    key: String,
    value: Option<Value>,
    data: &mut Transactions,
    budget: &Budget,
) -> Result<(), Refused> {
    let whole = cursor.read(Some(&key), data);
    allow_for(&whole, budget);
    let mut object = whole.as_object().cloned().unwrap_or_default();
    data.add_to_digest(&key);
    match value {
        Some(value) if object.get(&key).is_some_and(|old| old.is_same(&value)) && cursor.is_saved(data) => {
            return Ok(());
        }
        Some(value) => object.set(key.into(), value),
        None if object.remove(&key).is_none() => return Ok(()),
        None => {}
    }
    cursor.write(object.into(), data)
}

fn splice(
    cursor: &Cursor,
    (from, to): (usize, usize),
    mut items: Vec<Value>,
    data: &mut Transactions,
    budget: &Budget,
) -> Result<(), Refused> {
    let whole = cursor.read(None, data);
    let Some(mut list) = whole.as_list().cloned() else { return Ok(()) };
    let to = to.min(allow_for(&whole, budget));
    let from = from.min(to);
    check_length(list.len() - (to - from) + items.len())?;
    budget.spend((to - from + items.len()) as u64);
    data.add_to_digest((from, to));
    match items.len() {
        0 if from == to => return Ok(()),
        1 if to - from == 1 => list.set(from, items.remove(0)),
        _ => list.splice(from..to, items),
    }
    cursor.write(list.into(), data)
}

fn check_length(length: usize) -> Result<(), Refused> {
    if length > MOST_ITEMS {
        return Err(Refused::out_of_range(format!("a saved list holds 0 to {MOST_ITEMS} items, not {length}")));
    }
    Ok(())
}

fn parse(
    json: &str,
    shape: Option<&Arc<Shape>>,
    parts: &Option<Vec<Held>>,
    data: &mut Transactions,
) -> Result<Value, Refused> {
    data.add_to_digest(json);
    let parts: Vec<Value> = parts.iter().flatten().map(|part| cursor(part).read(None, data)).collect();
    convert(&serde_json::from_str(json)?, shape, &parts)
}

/// A number in the place of a list or an object is an index into `parts`, which are saved data already.
fn convert(json: &serde_json::Value, shape: Option<&Arc<Shape>>, parts: &[Value]) -> Result<Value, Refused> {
    let misfit = || Refused::new("a value is of the wrong type");
    let shape = shape.ok_or_else(misfit)?;
    Ok(match (&**shape, json) {
        (Shape::Flag { .. }, serde_json::Value::Bool(_))
        | (Shape::Number { .. }, serde_json::Value::Number(_))
        | (Shape::Text { .. }, serde_json::Value::String(_)) => json.into(),
        (_, serde_json::Value::Number(index)) => {
            index.as_u64().and_then(|index| parts.get(index as usize)).ok_or_else(misfit)?.clone()
        }
        (Shape::List { of, .. }, serde_json::Value::Array(items)) => {
            check_length(items.len())?;
            items.iter().map(|item| convert(item, Some(of), parts)).collect::<Result<List, _>>()?.into()
        }
        (Shape::Table { of }, serde_json::Value::Object(entries)) => {
            let entry = |(key, item): (&String, _)| Ok((key.as_str().into(), convert(item, Some(of), parts)?));
            entries.iter().map(entry).collect::<Result<Object, Refused>>()?.into()
        }
        (Shape::Record { fields }, serde_json::Value::Object(_)) => {
            let field = |(key, part): (&Arc<str>, _)| Ok((Arc::clone(key), convert(&json[&**key], Some(part), parts)?));
            fields.iter().map(field).collect::<Result<Object, Refused>>()?.into()
        }
        _ => return Err(misfit()),
    })
}
