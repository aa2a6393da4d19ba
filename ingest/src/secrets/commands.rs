//! Passwords in command lines, behind options that are too short to say what they are.

use super::words::{is_among, is_number, runs};

/// Programs, by how their names start, with the options that they take a password in.
const PROGRAMS: [(&str, &[&str]); 14] = [
    ("mysql", &["-p"]),
    ("mariadb", &["-p"]),
    ("mongo", &["-p"]),
    ("login", &["-p"]),
    ("sshpass", &["-p"]),
    ("7z", &["-p"]),
    ("zip", &["-P"]),
    ("unzip", &["-P"]),
    ("redis-cli", &["-a"]),
    ("ldap", &["-w"]),
    ("sqlcmd", &["-P"]),
    ("openssl", &["-k", "-passin", "-passout"]),
    ("htpasswd", &["-b", "-bc", "-cb", "-nb", "-nbB", "-Bb", "-bB"]),
    ("rabbitmqctl", &["add_user", "change_password"]),
];
/// They take `NAME/PASSWORD` as a plain argument.
const ORACLE_PROGRAMS: &str = "sqlplus sqlldr expdp impdp rman";
const USER_OPTIONS: &str = "-u -n --user --username --proxy-user";

/// An option and the place of its value, which may be attached to it.
fn start_of_value(word: &str, option: &str) -> Option<usize> {
    let rest = word.strip_prefix(option)?;
    (rest.is_empty() || option.len() == 2 || rest.starts_with('=')).then_some(option.len())
}

/// What is echoed into a program or an option with such a name, as in `echo root:PASSWORD | chpasswd`.
pub fn start_of_piped(text: &str) -> Option<usize> {
    let echo = text.find("echo ")? + "echo".len();
    let (_, reader) = text[echo..].split_once('|')?;
    reader.contains("passw").then_some(echo)
}

pub fn start_of_password(text: &str) -> Option<usize> {
    let words = runs(text, |letter| !letter.is_whitespace() && !"\"',[]".contains(letter));
    let following = words.clone().skip(1).map(|(_, word)| word).chain([""]);
    let (mut options, mut has_user): (&[&str], _) =
        (&[], words.clone().any(|(_, word)| is_among(word, "-u --user --username")));
    for ((start, word), next) in words.zip(following) {
        let program = word.rsplit(['/', '=']).next().unwrap_or(word);
        if let Some((_, its_own)) = PROGRAMS.iter().find(|(name, _)| program.starts_with(name)) {
            options = its_own;
        }
        let value_of = |option: &&str| {
            let at = start_of_value(word, option)?;
            let value = if at < word.len() { word[at..].trim_start_matches('=') } else { next };
            (!value.is_empty() && !value.starts_with('-')).then_some((start + at, value))
        };
        // A port, a mapping of ports and a path follow such options too.
        let is_no_place = |(_, value): &(usize, &str)| {
            !value.starts_with(['/', '.', '$']) && !value.split([':', '.', '-', '/']).next().is_some_and(is_number)
        };
        let is_login = |(_, value): &(usize, &str)| {
            value
                .split_once([':', '%'])
                .is_some_and(|(name, rest)| !is_number(name) && !rest.is_empty() && !rest.starts_with('/'))
        };
        // Short options may be run together, as in `-sSu`.
        let ends_in_user = word.strip_prefix('-').is_some_and(|letters| {
            letters.len() <= 6 && letters.ends_with('u') && letters.chars().all(char::is_alphabetic)
        });
        let user = ["-u", "-U", "--user", "--proxy-user", "-a"].iter().find_map(value_of);
        let user = ends_in_user.then_some((start + word.len(), next)).or(user);
        if (program == "vault" && next == "login") || (is_among(program, ORACLE_PROGRAMS) && !next.is_empty()) {
            return Some(start + word.len());
        }
        has_user |= is_among(word, USER_OPTIONS);
        let is_mapping = |(_, value): &(usize, &str)| value.contains(':') && value.split(':').all(is_number);
        let found = (options.iter().find_map(value_of).filter(|found| !is_mapping(found)))
            .or(user.filter(is_login))
            .or(["-p", "-P"].iter().filter(|_| has_user).find_map(value_of).filter(is_no_place));
        if let Some((at, _)) = found {
            return Some(at);
        }
    }
    None
}
