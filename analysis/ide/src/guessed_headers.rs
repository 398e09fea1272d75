//! Headers that were guessed from the system may be of another release than the project's, so
//! what they lack is no sure error.

use std::path::Path;
use std::sync::LazyLock;

use backends::ReleaseCode::UnavailableSyntax;
use project::{Db, RootId};
use records::eval::EvaluationCode::{
    MissingArgument, UnexpectedArgument, UnknownClass, UnknownField, UnknownMulticlass, UnknownName,
};
use records::program::{IncludeCode, LoadedProgram};
use records::{Code, Diagnostic, Family, Fix, Severity};
use regex::Regex;

/// Turns the errors that other headers might not give into warnings that say so.
pub(crate) fn soften(db: &dyn Db, root: RootId<'_>, diagnostics: &mut [Diagnostic]) {
    let Some(folder) = root.root(db).guessed_headers() else { return };
    let folder = &db.file_system().canonical(folder);
    let headers = Headers { db, folder, loaded: project::load(db, root) };
    // A group that lists a missing name hides which combine rules the build reads.
    let lacks_name =
        diagnostics.iter().any(|it| it.code == UnknownName.into() && headers.may_cause(it));
    for error in diagnostics.iter_mut().filter(|it| it.code.severity() == Severity::Error) {
        if headers.may_cause(error) || lacks_name && error.code.family() == Family::Combiners {
            error.code = error.code.with_severity(Severity::Warning);
            error.message += &format!(
                " (the headers in `{}` are a guess, and may be of another release than yours; \
                 `includeDirs` names the right ones)",
                folder.display()
            );
        }
    }
}

struct Headers<'a> {
    db: &'a dyn Db,
    folder: &'a Path,
    loaded: &'a LoadedProgram,
}

impl Headers<'_> {
    fn may_cause(&self, error: &Diagnostic) -> bool {
        let is = |code: Code| error.code == code;
        if error.location.path.starts_with(self.folder) || is(UnavailableSyntax.into()) {
            true
        } else if is(IncludeCode::MissingInclude.into()) {
            let text = self.db.file(&error.location.path).text(self.db);
            let project = text[error.location.range].trim_matches('"').split_once('/');
            project.is_some_and(|(name, _)| self.has_project(name))
        } else if is(MissingArgument.into()) || is(UnexpectedArgument.into()) {
            error.related.iter().any(|note| note.location.path.starts_with(self.folder))
        } else {
            let unknown = [UnknownName, UnknownClass, UnknownMulticlass, UnknownField];
            unknown.map(Code::from).contains(&error.code)
                && !self.misspells_own_name(error)
                && !self.is_unrelated_class(error)
        }
    }

    fn has_project(&self, name: &str) -> bool {
        !name.starts_with('.') && self.db.file_system().is_folder(&self.folder.join(name))
    }

    /// Whether the nearest name is the author's, since no header has it.
    fn misspells_own_name(&self, error: &Diagnostic) -> bool {
        let Some(Fix::Rename { right, .. }) = error.fixes.first() else { return false };
        !self.texts().any(|text| text.contains(right))
    }

    /// A class that one release adds or drops either takes arguments, or is named with the words of
    /// the others.
    fn is_unrelated_class(&self, error: &Diagnostic) -> bool {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new("[A-Z]?[a-z]+|[A-Z]+").expect("a valid regex"));
        let text = self.db.file(&error.location.path).text(self.db);
        let (name, rest) =
            (&text[error.location.range], &text[error.location.range.end().into()..]);
        let is_known = |word: &str| {
            self.texts().any(|text| text.contains(word) || text.contains(&word.to_lowercase()))
        };
        error.code == UnknownClass.into()
            && !rest.trim_start().starts_with('<')
            && !WORD.find_iter(name).any(|word| is_known(word.as_str()))
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let headers = self.loaded.files().filter(|(path, _)| path.starts_with(self.folder));
        headers.map(|(_, header)| &*header.text)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use records::fixture::Markup;

    use crate::{AnalysisHost, Family, MemoryFileSystem, Settings, Severity};

    const OP_BASE: &str = "class Op<int size> { int Size = size; }\ndef AnyTensor;\n";

    #[track_caller]
    fn check(headers: &str, text: &str, wanted: Severity) {
        let (memory, path) = (MemoryFileSystem::default(), "/home/pond/Pond.td");
        memory.write(format!("{headers}/mlir/IR/OpBase.td"), OP_BASE);
        memory.write(path, &format!("include \"mlir/IR/OpBase.td\"\n{text}"));
        let mut host = AnalysisHost::new(memory);
        host.set_settings(Settings { roots: vec![path.into()], ..Settings::default() });
        let found = host.analysis().check_file(path.as_ref(), Family::ALL);
        let [only] = &found.unwrap()[..] else { panic!("not one diagnostic") };
        assert_eq!(only.code.severity(), wanted, "{only:?}");
        assert_eq!(only.message.contains("are a guess"), wanted == Severity::Warning);
    }

    #[test]
    fn what_guessed_headers_may_lack_is_a_warning() {
        for text in [
            "defvar v = AnyVector;",
            "defvar v = AnyTensors;",
            "def A : NewOp;",
            "def A : Fusion<1>;",
            "def A : Op<1> { let hasNews = 1; }",
            "def A : Op<1, 2>;",
            "include \"mlir/IR/New.td\"",
        ] {
            check("/usr/include", text, Severity::Warning);
            check("/home/pond/include", text, Severity::Error);
        }
    }

    #[test]
    fn a_group_with_a_missing_name_makes_no_error_of_an_unused_rule() {
        let Markup { root, files, .. } = Markup::parse(
            r#"include "mlir/IR/OpBase.td"
include "tiny-generic.td"
def draft : GICombineRule<(defs root:$d), (match (G_FNEG $d)), (apply "f();")>;
def C : GICombiner<"Impl", [of_a_newer_release]>;"#,
        );
        let memory = MemoryFileSystem::default();
        memory.write("/usr/include/mlir/IR/OpBase.td", "");
        let in_project = |path: &Path| Path::new("/home/pond").join(path.file_name().unwrap());
        for (path, text) in files {
            memory.write(in_project(&path), &text);
        }
        let (mut host, root) = (AnalysisHost::new(memory), in_project(&root));
        host.set_settings(Settings { roots: vec![root.clone()], ..Settings::default() });
        let found = host.analysis().check_file(&root, Family::ALL).unwrap();
        let fault = found.iter().find(|it| it.code.name() == "combine-operand-count");
        assert_eq!(fault.map(|it| it.code.severity()), Some(Severity::Warning), "{found:?}");
    }

    #[test]
    fn own_mistakes_stay_errors() {
        for text in [
            "def A : Op<[1]>;",
            "def A : Walk;",
            "class Pond_Op; def A : Pnod_Op;",
            "class C<int n> { int N = n; } def A : C<1, 2>;",
            "include \"PondOps.td\"",
            "}",
        ] {
            check("/usr/include", text, Severity::Error);
        }
    }
}
