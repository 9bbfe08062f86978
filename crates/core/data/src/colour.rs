/// Reads a colour as CSS writes it, such as `#d94f30` or `gold`. The `#` may be left out, but a colour may not be transparent.
pub fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let [red, green, blue, alpha] = csscolorparser::parse(text.trim()).ok()?.to_rgba8();
    (alpha == u8::MAX).then_some([red, green, blue])
}
