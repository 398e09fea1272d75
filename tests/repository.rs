//! Git in a temporary folder.

use std::process::Command;

use crate::folder::Folder;

impl Folder {
    pub(crate) fn committed(files: &[(&str, &str)]) -> Folder {
        let folder = Folder::with(files);
        folder.git("init");
        folder.commit(".");
        folder
    }

    pub(crate) fn commit(&self, repository: &str) {
        self.git(&format!("-C {repository} add --all"));
        self.git(&format!("-C {repository} -c user.name=test -c user.email= commit -m test"));
    }

    /// Away from the user's configuration, and from any repository whose hook runs the tests.
    pub(crate) fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(self.path(""));
        let output = git.args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
}
