//! The native functions that need no map: text encodings, URLs and time zones. `runtime/pure.ts` lists them.

use std::rc::Rc;

use encoding_rs::Encoding;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use rquickjs::{Ctx, Exception, Function, Object, TypedArray};
use url::{Url, form_urlencoded, quirks};

use crate::budget::Budget;

/// Parsing a URL costs this many steps, and one more for each of its bytes.
const URL_STEPS: u64 = 50;

pub(crate) fn natives<'js>(ctx: &Ctx<'js>, budget: &Rc<Budget>) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    let encode = |ctx: Ctx<'js>, text: String| TypedArray::<u8>::new_copy(ctx, text.as_bytes());
    object.set("encode", Function::new(ctx.clone(), encode)?)?;
    object.set("encodingOf", Function::new(ctx.clone(), |label: String| encoding_of(&label).map(Encoding::name))?)?;
    object.set("decode", Function::new(ctx.clone(), decode)?)?;
    let budget = Rc::clone(budget);
    let parse = move |text: String, base: Option<String>, part: String, value: String| {
        budget.spend(URL_STEPS + (text.len() + value.len()) as u64 / 8);
        parse_url(&text, base.as_deref(), &part, &value)
    };
    object.set("parseUrl", Function::new(ctx.clone(), parse)?)?;
    object.set("parseForm", Function::new(ctx.clone(), parse_form)?)?;
    let escape = |text: String| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
    object.set("escapeForm", Function::new(ctx.clone(), escape)?)?;
    object.set("zoneOffset", Function::new(ctx.clone(), zone_offset)?)?;
    Ok(object)
}

fn encoding_of(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

fn decode<'js>(
    ctx: Ctx<'js>,
    bytes: TypedArray<'js, u8>,
    label: String,
    is_fatal: bool,
    keeps_mark: bool,
) -> rquickjs::Result<String> {
    let encoding = encoding_of(&label).unwrap_or(encoding_rs::UTF_8);
    #[expect(unsafe_code, reason = "rquickjs lends an array's bytes in no other way")]
    // SAFETY: no JavaScript runs while the bytes are borrowed, so nothing can detach or resize their buffer.
    let bytes = unsafe { bytes.as_bytes() }.unwrap_or_default();
    let (text, is_garbled) =
        if keeps_mark { encoding.decode_without_bom_handling(bytes) } else { encoding.decode_with_bom_removal(bytes) };
    if is_garbled && is_fatal {
        return Err(Exception::throw_type(&ctx, &format!("the bytes are not valid {}", encoding.name())));
    }
    Ok(text.into_owned())
}

/// Parses a URL, sets one of its parts if `part` names one, and returns all of them in the order of `PARTS` in `url.ts`.
fn parse_url(text: &str, base: Option<&str>, part: &str, value: &str) -> Option<Vec<String>> {
    let base = base.map(Url::parse).transpose().ok()?;
    let mut url = Url::options().base_url(base.as_ref()).parse(text).ok()?;
    // As in a browser, a part that is given an unusable value stays as it was.
    match part {
        "protocol" => _ = quirks::set_protocol(&mut url, value),
        "username" => _ = quirks::set_username(&mut url, value),
        "password" => _ = quirks::set_password(&mut url, value),
        "host" => _ = quirks::set_host(&mut url, value),
        "hostname" => _ = quirks::set_hostname(&mut url, value),
        "port" => _ = quirks::set_port(&mut url, value),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        _ => {}
    }
    let getters: [fn(&Url) -> &str; 10] = [
        quirks::href,
        quirks::protocol,
        quirks::username,
        quirks::password,
        quirks::host,
        quirks::hostname,
        quirks::port,
        quirks::pathname,
        quirks::search,
        quirks::hash,
    ];
    Some(getters.iter().map(|get| get(&url).to_owned()).chain([quirks::origin(&url)]).collect())
}

fn parse_form(text: String) -> Vec<Vec<String>> {
    form_urlencoded::parse(text.as_bytes()).map(|(name, value)| vec![name.into(), value.into()]).collect()
}

/// How many seconds a zone's clocks are ahead of UTC at a date. It returns none for an unknown zone.
fn zone_offset(zone: String, date_ms: f64) -> Option<i32> {
    let date = Timestamp::from_millisecond(date_ms as i64).unwrap_or(if date_ms < 0.0 {
        Timestamp::MIN
    } else {
        Timestamp::MAX
    });
    Some(TimeZone::get(&zone).ok().filter(|zone| !zone.is_unknown())?.to_offset(date).seconds())
}
