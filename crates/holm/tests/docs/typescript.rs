use crate::assert_generated;

#[test]
fn the_generated_typescript_is_that_of_the_rust_types() {
    assert_generated("crates/core/script/runtime/generated/ui-events.ts", &holm_protocol::ui_events_in_typescript());
    assert_generated("crates/core/script/runtime/generated/calls.ts", &holm_script::in_typescript());
    assert_generated("crates/tools/world-test/runtime/generated/messages.ts", &holm_world_test::in_typescript());
    assert_generated("web/src/generated/scene.ts", &holm_world::scene_in_typescript());
    assert_generated("web/src/generated/editor.ts", &holm_edit::messages_in_typescript());
    assert_generated("web/src/generated/core.ts", &holm_wasm::in_typescript());
}
