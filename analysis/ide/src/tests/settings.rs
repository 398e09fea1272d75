use expect_test::expect;
use project::{BackendChecks, ClientSettings};
use records::Severity;
use serde_json::json;

use crate::fixture::{Fixture, check_messages};

#[test]
fn wrong_keys_and_values_are_located_and_ignored() {
    check_messages(
        r#"
#ifndef M
}
#endif
//- /tablegen-analyzer.toml
include-dirs = ["x"]
colour = true
roots = ["main.td", "Absent.td"]
defines = ["M", "N=1", 2]
databases = "build"
backendChecks = "never"
[diagnostics]
no-rot = "off"
"é\n" = "off"
no-root = false
"#,
        expect![[r#"
            tablegen-analyzer.toml:1:1 `include-dirs` unknown-setting: there is no setting `include-dirs`; did you mean `includeDirs`?
            tablegen-analyzer.toml:2:1 `colour` unknown-setting: there is no setting `colour`; expected `roots`, `includeDirs`, `defines`, `databases`, `backendChecks`, `diagnostics` or `formatWidth`
            tablegen-analyzer.toml:3:21 `"Absent.td"` invalid-setting: `roots` holds `"Absent.td"`; expected a file that exists
            tablegen-analyzer.toml:4:17 `"N=1"` invalid-setting: `defines` holds `"N=1"`; expected a macro's name alone, in quotes
            tablegen-analyzer.toml:4:24 `2` invalid-setting: `defines` holds `2`; expected a macro's name alone, in quotes
            tablegen-analyzer.toml:5:13 `"build"` invalid-setting: `databases` is `"build"`; expected a list of strings
            tablegen-analyzer.toml:6:17 `"never"` invalid-setting: `backendChecks` is `"never"`; expected `"onType"` or `"onSave"`
            tablegen-analyzer.toml:8:1 `no-rot` unknown-setting: there is no diagnostic code `no-rot`; did you mean `no-root`?
            tablegen-analyzer.toml:9:1 `"é\n"` unknown-setting: there is no diagnostic code `é\n`; expected a key of `diagnostics` such as `no-root`
            tablegen-analyzer.toml:10:11 `false` invalid-setting: `diagnostics.no-root` is `false`; expected `"error"`, `"warning"`, `"note"` or `"off"`
        "#]],
    );
}

#[test]
fn invalid_toml_is_one_error() {
    check_messages(
        "def A;\n//- /tablegen-analyzer.toml\nroots = [é\n",
        expect![[r#"
        tablegen-analyzer.toml:1:12 `` invalid-setting: this is not TOML, so the whole file is ignored: unclosed array, expected `]`
    "#]],
    );
}

/// A file as the first release documents it. Every later one must read it the same way.
#[test]
fn every_key_of_the_first_format_is_read() {
    let fixture = Fixture::new(
        "include \"Far.td\"\n#ifdef M\ndef A : Absent;\n#endif\n\
         //- /far/Far.td\n}\n\
         //- /tablegen-analyzer.toml\n\
         \u{feff}roots = [\"main.td\"]\r\nincludeDirs = [\"far\"]\r\ndefines = [\"M\"]\r\n\
         databases = [\"absent.yml\"]\r\nbackendChecks = \"onSave\"\r\n\
         [diagnostics]\r\nsyntax-error = \"off\"\r\nunknown-class = \"note\"",
    );
    let found = fixture.diagnostics();
    let found: Vec<_> = found.iter().map(|it| (it.code.name(), it.code.severity())).collect();
    assert_eq!(found, [("unknown-class", Severity::Note)]);
    assert_eq!(fixture.analysis().backend_checks(fixture.root.path()), Ok(BackendChecks::OnSave));
}

#[test]
fn user_settings_win_over_the_project_file() {
    let mut fixture = Fixture::new(
        "}\n//- /tablegen-analyzer.toml\nbackendChecks = 'onSave'\ndiagnostics.syntax-error = 'off'",
    );
    let own = json!({"backendChecks": "onType", "diagnostics": {"syntax-error": "warning"}});
    fixture.host.set_settings(ClientSettings::from_json(&own).project);
    assert_eq!(fixture.diagnostics()[0].code.severity(), Severity::Warning);
    assert_eq!(fixture.analysis().backend_checks(fixture.root.path()), Ok(BackendChecks::OnType));
}

#[test]
fn null_is_unset() {
    let value = json!({"roots": null, "backendChecks": null, "diagnostics": {"no-root": null}});
    assert_eq!(ClientSettings::from_json(&value), ClientSettings::from_json(&json!({})));
}

#[test]
fn wrong_hint_setting_leaves_the_other() {
    let hints = json!({"argumentNames": false, "types": 0});
    let found = ClientSettings::from_json(&json!({"inlayHints": hints, "semanticTokens": false}));
    assert_eq!(found.problems, ["`inlayHints.types` is `0`; expected `true` or `false`"]);
    assert!(!found.argument_hints && found.type_hints && !found.semantic_tokens);
}
