// Carries the theme over to the login page, with the reason and the name that the dashboard left for it.
try {
  const theme = localStorage.getItem("offerscope-theme");
  if (theme) document.documentElement.dataset.theme = theme;

  /** @type {{why?: string, user?: string}} */
  const { why, user } = JSON.parse(sessionStorage.getItem("offerscope-leaving") ?? "{}");
  sessionStorage.removeItem("offerscope-leaving");
  addEventListener("DOMContentLoaded", () => {
    const [name, password] = document.querySelectorAll("input");
    if (why) document.getElementById("why")?.replaceChildren(why);
    if (user && name && !name.value) name.value = user;
    if (name?.value) password?.focus();
  });
} catch {
  // Where storage is forbidden, the page stays as the server wrote it.
}
