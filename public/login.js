// Carries the theme over to the login page, with the reason and the name that the dashboard left for it.
// The server never repeats a name, since people sometimes type their password in its place.
try {
  const theme = localStorage.getItem("offerscope-theme");
  if (theme) document.documentElement.dataset.theme = theme;

  /** @type {{why?: string, user?: string}} */
  const { why, user } = JSON.parse(sessionStorage.getItem("offerscope-leaving") ?? "{}");
  sessionStorage.removeItem("offerscope-leaving");
  addEventListener("DOMContentLoaded", () => {
    const [name, password] = document.querySelectorAll("input");
    if (why) document.getElementById("why")?.replaceChildren(why);
    if (user) name.value = user;
    if (user) password.focus();
    addEventListener("submit", () =>
      sessionStorage.setItem("offerscope-leaving", JSON.stringify({ user: name.value })),
    );
  });
} catch {
  // Where storage is forbidden, the page stays as the server wrote it.
}
