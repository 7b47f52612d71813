// The system's theme until the reader picks one. It runs before the first paint.

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function paint() {
  const chosen = localStorage.getItem("theme");
  document.documentElement.classList.toggle(
    "dark",
    chosen ? chosen === "dark" : systemIsDark.matches,
  );
}

paint();
systemIsDark.addEventListener("change", paint);

on("click", "#theme", () => {
  const wantsDark = !document.documentElement.classList.contains("dark");
  if (wantsDark === systemIsDark.matches) localStorage.removeItem("theme");
  else localStorage.setItem("theme", wantsDark ? "dark" : "light");
  paint();
});
