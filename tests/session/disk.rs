//! Files that change on disk while the server runs.

use std::fs;

use serde_json::json;

use crate::client::Client;
use crate::{NONE, PROJECT, watching};

fn with_instrs_open() -> Client {
    let mut client = Client::opening("Instrs.td", PROJECT, watching());
    assert_eq!(client.pushed("Instrs.td"), NONE);
    client
}

#[test]
fn watcher_covers_every_input_file() {
    let mut client = Client::start(PROJECT, watching());
    let registration = client.expect_call("client/registerCapability").to_string();
    for name in
        ["*.td", "CMakeLists.txt", "tablegen_compile_commands.yml", "tablegen-analyzer.toml"]
    {
        assert!(registration.contains(&format!("**/{name}")), "{name}");
    }
}

#[test]
fn include_deleted_and_recreated() {
    let mut client = with_instrs_open();
    fs::remove_file(client.path("Formats.td")).unwrap();
    client.notify_changed(&["Formats.td"]);
    client.expect_push("Root.td", &["0:8 missing-include"]);
    client.folder.write("Formats.td", "class Shape;");
    client.notify_changed(&["Formats.td"]);
    client.expect_push("Root.td", &[]);
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
}

#[test]
fn root_renamed_then_deleted() {
    let mut client = with_instrs_open();
    fs::rename(client.path("Root.td"), client.path("Renamed.td")).unwrap();
    client.notify_changed(&["Root.td", "Renamed.td"]);
    let root = client.request("tablegen/root", client.document("Instrs.td"));
    assert_eq!(root["root"], client.uri("Renamed.td"));
    fs::remove_file(client.path("Renamed.td")).unwrap();
    client.notify_changed(&["Renamed.td"]);
    client.expect_push("Instrs.td", &["0:10 no-root"]);
}

#[test]
fn renaming_a_folder_clears_its_errors() {
    let files = [("A.td", "include \"parts/B.td\"\n"), ("parts/B.td", "}")];
    let mut client = Client::opening("A.td", &files, watching());
    client.expect_push("parts/B.td", &["0:0 syntax-error"]);
    fs::rename(client.path("parts"), client.path("pieces")).unwrap();
    client.expect_push("A.td", &["0:8 missing-include"]);
    client.expect_push("parts/B.td", &[]);
}

#[test]
fn disk_is_polled_without_a_watcher() {
    let mut client = Client::opening("Instrs.td", PROJECT, json!({}));
    assert_eq!(client.pushed("Instrs.td"), NONE);
    client.folder.write("Formats.td", "");
    client.expect_push("Instrs.td", &["0:10 unknown-class"]);
}

#[test]
fn save_finds_new_root_without_a_watcher() {
    let mut client = Client::opening("Instrs.td", &PROJECT[1..], json!({}));
    assert_eq!(client.pushed("Instrs.td"), ["0:10 no-root"]);
    client.folder.write(PROJECT[0].0, PROJECT[0].1);
    client.notify("textDocument/didSave", client.document("Instrs.td"));
    client.expect_push("Instrs.td", &[]);
}

#[test]
fn branch_switch_with_hundreds_of_files() {
    let mut client = Client::start(&[], watching());
    let check_out = |client: &mut Client, branch: &str| {
        let mut names: Vec<String> = (0..400).map(|n| format!("{branch}/{n}.td")).collect();
        for (n, name) in names.iter().enumerate() {
            client.folder.write(name, &format!("class {branch}{n};"));
        }
        let includes = names.iter().map(|name| format!("include \"{name}\"\n"));
        client.folder.write("Root.td", &(includes.collect::<String>() + "include \"Uses.td\"\n"));
        names.push("Root.td".to_owned());
        client.notify_changed(&names.iter().map(String::as_str).collect::<Vec<_>>());
    };
    check_out(&mut client, "Old");
    client.open_with("Uses.td", "def A : Old399;\ndef B : New399;\n");
    client.expect_push("Uses.td", &["1:8 unknown-class"]);
    fs::remove_dir_all(client.path("Old")).unwrap();
    check_out(&mut client, "New");
    client.expect_push("Uses.td", &["0:8 unknown-class"]);
    assert_eq!(client.history("Root.td").pop().unwrap_or_default(), NONE);
}

#[test]
fn unsaved_text_wins_until_it_is_closed() {
    let mut client = with_instrs_open();
    client.open("Formats.td");
    client.folder.write("Formats.td", "");
    fs::remove_file(client.path("Instrs.td")).unwrap();
    client.notify_changed(&["Formats.td", "Instrs.td"]);
    client.edit("Instrs.td", (1, 0), (1, 0), "def SUB : Absent;");
    assert_eq!(client.pushed("Instrs.td"), ["1:10 unknown-class"]);
    client.notify("textDocument/didClose", client.document("Formats.td"));
    client.expect_push("Instrs.td", &["0:10 unknown-class", "1:10 unknown-class"]);
}

#[test]
fn no_file_is_written() {
    let mut client = with_instrs_open();
    client.edit("Instrs.td", (0, 0), (0, 0), "}");
    client.open_with("New.td", "def A;");
    client.notify("textDocument/didSave", client.document("Instrs.td"));
    client.pushed("Instrs.td");
    client.exit_code();
    assert_eq!(fs::read_dir(client.path("")).unwrap().count(), PROJECT.len());
    for (name, text) in PROJECT {
        assert_eq!(fs::read_to_string(client.path(name)).unwrap(), *text);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn unreadable_include_reports_the_cause() {
        let mut client = Client::start(&[("folder/B.td", ""), ("secret.td", "")], watching());
        assert!(Command::new("mkfifo").arg(client.path("pipe.td")).status().unwrap().success());
        symlink("loop.td", client.path("loop.td")).unwrap();
        symlink(".", client.path("folder/again")).unwrap();
        fs::set_permissions(client.path("secret.td"), fs::Permissions::from_mode(0o000)).unwrap();
        let mut cases = vec![
            ("folder", "is a folder"),
            ("pipe.td", "is a pipe or a device"),
            ("/dev/zero", "is a pipe or a device"),
            ("loop.td", "symbolic links"),
        ];
        // The superuser can read anything.
        cases
            .extend(fs::read(client.path("secret.td")).is_err().then_some(("secret.td", "denied")));
        client.open_with("A.td", "");
        for (name, cause) in cases {
            client.edit("A.td", (0, 0), (9, 0), &format!("include \"{name}\"\n"));
            assert_eq!(client.pushed("A.td"), ["0:8 missing-include"]);
            let message = &client.last_push("A.td").unwrap()["diagnostics"][0]["message"];
            assert!(message.as_str().unwrap().contains(cause), "{message}");
        }
    }

    #[test]
    fn retargeted_symlink_is_followed() {
        let files = [
            ("A.td", "include \"now/B.td\"\ndef A : B; class Own;"),
            ("1/B.td", "class B;"),
            ("2/B.td", ""),
        ];
        let mut client = Client::start(&files, watching());
        symlink("1", client.path("now")).unwrap();
        client.open("A.td");
        assert_eq!(client.pushed("A.td"), NONE);
        fs::remove_file(client.path("now")).unwrap();
        symlink("2", client.path("now")).unwrap();
        client.notify_changed(&["now"]);
        client.expect_push("A.td", &["1:8 unknown-class"]);
    }

    #[test]
    fn symlinked_workspace_keeps_client_uris() {
        let mut client = Client::spawn(&[], &[]);
        PROJECT.iter().for_each(|(name, text)| client.folder.write(&format!("real/{name}"), text));
        symlink("real", client.path("link")).unwrap();
        client.request("initialize", json!({"rootUri": client.uri("link"), "capabilities": {}}));
        client.open_with("link/Formats.td", "");
        client.expect_push("link/Instrs.td", &["0:10 unknown-class"]);
        assert_eq!(client.last_push("real/Instrs.td"), None);
    }

    #[test]
    fn last_edited_buffer_of_a_file_wins() {
        let mut client = with_instrs_open();
        symlink("Formats.td", client.path("Alias.td")).unwrap();
        client.open("Formats.td");
        client.open("Alias.td");
        client.edit("Alias.td", (0, 6), (0, 12), "Shape");
        client.expect_push("Instrs.td", &["0:10 unknown-class"]);
        client.notify("textDocument/didClose", client.document("Alias.td"));
        client.expect_push("Instrs.td", &[]);
    }
}
