//! A `[{` that is not closed yet takes the `}]` of the next literal, with all between them.
//!
//! That is valid TableGen, so it is no error by itself. It only stands for the errors that follow.

use super::{LoadedProgram, SyntaxCode};
use crate::diagnostics::{Diagnostic, Location, Related, Severity};

const MAX_ERRORS_SHOWN: usize = 8;

impl LoadedProgram {
    /// Replaces the errors with one on such a `[{`, if there are both.
    pub fn blame_runaway_code(&self, diagnostics: &mut Vec<Diagnostic>) {
        let found = self.files().find_map(|(path, file)| {
            Some(Location { range: *file.summary.runaway_code.first()?, path: path.to_owned() })
        });
        let Some(location) = found else { return };
        let errors = diagnostics.extract_if(.., |it| it.code.severity() == Severity::Error);
        let mut related: Vec<Related> =
            errors.map(|it| Related { location: it.location, message: it.message }).collect();
        if related.is_empty() {
            return;
        }
        related.truncate(MAX_ERRORS_SHOWN);
        let message = "this code literal runs on into the next one; expected `}]`".to_owned();
        let error = Diagnostic::new(SyntaxCode::InvalidToken, location, message);
        diagnostics.push(Diagnostic { related, ..error });
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn example_in_a_description_takes_no_blame() {
        check(
            r#"
def A { code C = [{
    let Example = [{ a }]; }
def B : Absent;
     // ^^^^^^ unknown-class
"#,
        );
    }

    #[test]
    fn is_an_error_only_if_it_causes_one() {
        let open = "def A { code C = [{ a }\n";
        let below = "def B { code C = [{ b }]; }\n";
        check(&format!("{open}{below}"));
        let mark = "              // ^^ invalid-token\n";
        check(&format!("{open}{mark}{below}def User {{ dag D = (B); }}\n"));
    }
}
