//! The commands and flags. Their comments are the text of `--help`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use ide::{Dump, Family, PatternQuery, Settings};

/// A language server and checker for LLVM's TableGen
///
/// Without a command, it speaks the Language Server Protocol on standard input and output.
#[derive(Parser)]
#[command(name = "tablegen-analyzer", version, disable_help_subcommand = true)]
#[command(after_help = "Exit status: 0 with no error, 1 with errors in the input, 2 for invalid \
                        arguments or an unreadable path.")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,

    #[command(flatten)]
    pub(super) project: ProjectFlags,

    /// When to colour the output; `auto` means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 19)]
    pub(super) color: ColorChoice,

    /// How much to log to standard error
    #[arg(long, global = true, value_name = "LEVEL", default_value = "error", display_order = 22)]
    pub(super) log: LogLevel,

    /// Run the language server even if standard input is a terminal
    #[arg(long, display_order = 23)]
    pub(super) stdio: bool,

    /// Accepted for compatibility with tblgen-lsp-server; changes nothing
    #[arg(long, display_order = 24)]
    pretty: bool,
}

#[derive(Args)]
pub(super) struct ProjectFlags {
    /// Take roots and include folders from this tablegen_compile_commands.yml
    #[arg(long = "tablegen-compilation-database", value_name = "FILE")]
    #[arg(global = true, display_order = 20)]
    pub(super) databases: Vec<PathBuf>,

    /// Also look for the includes of every root in this folder
    #[arg(long = "tablegen-extra-dir", value_name = "DIR", global = true, display_order = 21)]
    pub(super) extra_dirs: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Report the problems in files or folders
    Check(CheckArguments),
    /// List what `check` checks and how, and why it leaves out any other file
    Roots(RootsArguments),
    /// Print the records or the selection patterns of a root
    Dump(DumpArguments),
    /// Show where a record, or the value of one of its fields, comes from
    Explain(ExplainArguments),
    /// List the selection patterns that compete for a node, or those that GlobalISel skips
    Patterns(PatternsArguments),
    /// List the records that have a class or a value, or that use another record
    List(ListArguments),
    /// Show which records differ from a git revision
    #[command(after_help = "Exit status: 0 for no change, 1 for changes, 2 if it cannot compare.")]
    Diff(DiffArguments),
    /// Format files in LLVM's style, and keep their line breaks
    #[command(
        after_help = "Exit status: 0 if all is formatted, 1 for a syntax error or if --check \
                            finds changes, 2 if a file cannot be read or written."
    )]
    Format(FormatArguments),
    /// Check a small built-in target with deliberate mistakes
    Demo {
        /// Write its files into this folder instead, to open in an editor
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Print the script that completes these commands in a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub(super) struct CheckArguments {
    /// A file is checked through all its roots; a folder stands for every root in it
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) build: BuildFlags,

    /// Run only these families of checks; `language` always runs
    #[arg(long, value_name = "FAMILY", value_delimiter = ',', value_parser = family_parser())]
    pub(super) only: Vec<Family>,

    /// Show warnings and notes only on lines that differ from this git revision, or from HEAD
    #[arg(long, value_name = "REV", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "HEAD")]
    pub(super) changed: Option<String>,

    /// Also list the classes, variables, fragments, operands and predicates that no root uses
    #[arg(long)]
    pub(super) unused: bool,

    /// How to print the problems
    #[arg(long, default_value = "human")]
    pub(super) format: Format,

    /// Exit with 1 on these too
    #[arg(long, value_name = "WHAT")]
    pub(super) deny: Option<Deny>,
}

#[derive(Args)]
pub(super) struct FormatArguments {
    /// A file or a folder to format in place; `-` reads standard input and writes standard output
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,

    /// Write nothing, and print the changes as a diff
    #[arg(long)]
    pub(super) check: bool,

    /// Format only the lines that differ from this git revision, or from HEAD
    #[arg(long, value_name = "REV", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "HEAD")]
    pub(super) changed: Option<String>,
}

#[derive(Args)]
pub(super) struct RootsArguments {
    /// A file or a folder
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) build: BuildFlags,

    /// How to print the roots
    #[arg(long, default_value = "human")]
    pub(super) format: RootsFormat,
}

#[derive(Args)]
pub(super) struct DumpArguments {
    #[command(flatten)]
    pub(super) contents: DumpContents,

    /// The root, or a file that it includes
    #[arg(value_name = "ROOT")]
    pub(super) path: PathBuf,

    #[command(flatten)]
    pub(super) build: BuildFlags,
}

#[derive(Args)]
pub(super) struct ExplainArguments {
    /// A record, generated or not, and perhaps one of its fields
    #[arg(value_name = "NAME[.FIELD]")]
    pub(super) name: String,

    /// Show how long the instruction takes on this processor, and which lines decide it
    #[arg(long, value_name = "CPU")]
    pub(super) cpu: Option<String>,

    /// The root, a file that it includes, or a folder whose roots to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) path: PathBuf,

    #[command(flatten)]
    pub(super) build: BuildFlags,
}

#[derive(Args)]
pub(super) struct ListArguments {
    /// Only those that derive from this class
    #[arg(long, value_name = "CLASS")]
    pub(super) class: Option<String>,

    /// Only those that refer to this record, directly or through others
    #[arg(long, value_name = "RECORD")]
    pub(super) uses: Option<String>,

    /// Only those whose field has this value, or is a list that holds it
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = condition)]
    pub(super) conditions: Vec<(String, String)>,

    /// Also print these fields
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    pub(super) fields: Vec<String>,

    /// Only instructions, each with its timing on this processor
    #[arg(long, value_name = "CPU")]
    pub(super) cpu: Option<String>,

    /// The root, a file that it includes, or a folder whose roots to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) path: PathBuf,

    #[command(flatten)]
    pub(super) build: BuildFlags,

    /// How to print the records
    #[arg(long, default_value = "human")]
    pub(super) format: ListFormat,
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (field, value) = text.split_once('=').ok_or("expected FIELD=VALUE")?;
    Ok((field.trim().to_owned(), value.trim().to_owned()))
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ListFormat {
    /// A line for each record
    Human,
    /// One array of records
    Json,
}

#[derive(Args)]
pub(super) struct DiffArguments {
    /// A file stands for all its roots, and a folder for every root in it
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) paths: Vec<PathBuf>,

    /// The revision to compare with
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    pub(super) base: String,

    /// The revision to take instead of the working tree
    #[arg(long, value_name = "REV")]
    pub(super) head: Option<String>,

    /// How to print the changes
    #[arg(long, default_value = "human")]
    pub(super) format: DiffFormat,

    #[command(flatten)]
    pub(super) build: BuildFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum DiffFormat {
    /// One entry for all records that changed alike
    Human,
    /// One array, with an entry for each record
    Json,
    /// As `human`, for a comment on a pull request
    Markdown,
}

#[derive(Args)]
pub(super) struct PatternsArguments {
    #[command(flatten)]
    pub(super) query: PatternsQuery,

    /// The root, a file that it includes, or a folder whose roots to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub(super) path: PathBuf,

    #[command(flatten)]
    pub(super) build: BuildFlags,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct PatternsQuery {
    /// The patterns of this node, intrinsic or fragment, in the order in which they are tried
    #[arg(long, value_name = "NODE")]
    node: Option<String>,

    /// The patterns that give this instruction, after those that may take their code
    #[arg(long, value_name = "INSTRUCTION")]
    produces: Option<String>,

    /// The patterns that GlobalISel does not import, grouped by their first obstacle
    #[arg(long)]
    skipped: bool,
}

impl PatternsQuery {
    pub(super) fn choice(&self) -> PatternQuery<'_> {
        match self {
            Self { node: Some(name), .. } => PatternQuery::Node(name),
            Self { produces: Some(name), .. } => PatternQuery::Producing(name),
            _ => PatternQuery::Skipped,
        }
    }
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct DumpContents {
    /// Every def, as `llvm-tblgen -print-records` prints it
    #[arg(long)]
    records: bool,

    /// Every def, as `llvm-tblgen -dump-json` prints it
    #[arg(long)]
    json: bool,

    /// Every selection pattern, with its inferred types, in the order in which they are tried
    #[arg(long)]
    patterns: bool,

    /// A line of JSON for each pattern that GlobalISel does not import
    #[arg(long)]
    skipped_patterns: bool,

    /// A line of JSON for each C++ name that is generated from a record
    #[arg(long)]
    cpp_names: bool,

    /// For developers: the classes and fields that rules read and that the root lacks
    #[arg(long)]
    schema_mismatches: bool,
}

impl DumpContents {
    pub(super) fn choice(&self) -> Dump {
        match self {
            Self { records: true, .. } => Dump::Records,
            Self { json: true, .. } => Dump::Json,
            Self { cpp_names: true, .. } => Dump::CppNames,
            Self { schema_mismatches: true, .. } => Dump::SchemaMismatches,
            Self { skipped_patterns: true, .. } => Dump::SkippedPatterns,
            _ => Dump::Patterns,
        }
    }
}

/// The flags of `llvm-tblgen` that change what a root means.
#[derive(Args, Default)]
pub(super) struct BuildFlags {
    /// Look for includes in this folder, and take each file as a root
    #[arg(short = 'I', value_name = "DIR")]
    pub(super) include_dirs: Vec<PathBuf>,

    /// Define a preprocessor macro
    #[arg(short = 'D', value_name = "NAME", value_parser = macro_name)]
    pub(super) defines: Vec<String>,

    /// Apply the rules of only this step of the build, such as `gen-asm-matcher -match-prefix=A`;
    /// `null-backend` is the language alone
    #[arg(long = "backend", value_name = "STEP", value_parser = step, allow_hyphen_values = true)]
    pub(super) steps: Vec<ide::Step>,

    /// Apply the rules of this major release of LLVM
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(10..=99))]
    pub(super) llvm_version: Option<u8>,
}

fn step(text: &str) -> Result<ide::Step, &'static str> {
    ide::Step::parse(&Vec::from_iter(text.split_whitespace())).ok_or("expected a generator")
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Format {
    /// Excerpts of the source
    Human,
    /// One array of problems
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// A SARIF 2.1.0 log
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum RootsFormat {
    /// A paragraph for each root
    Human,
    /// One array of roots, then of files without one
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Deny {
    Warnings,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogLevel {
    Error,
    Info,
    Verbose,
}

fn family_parser() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name())).try_map(|name| {
        Family::ALL.iter().copied().find(|family| family.name() == name).ok_or("unknown family")
    })
}

fn macro_name(text: &str) -> Result<String, &'static str> {
    let name = Settings::is_macro_name(text).then(|| text.to_owned());
    name.ok_or("expected a name alone; a TableGen macro has no value")
}
