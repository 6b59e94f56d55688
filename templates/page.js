// What the page does beyond what it is: copy buttons, the reader's place in the contents, and the theme.

/**
 * @param {string} className
 * @param {string} label
 */
function makeButton(className, label) {
  return Object.assign(document.createElement("button"), { type: "button", className, textContent: label });
}

/** @param {Element} code */
function addCopyButton(code) {
  const button = makeButton("copy", "Copy");
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.parentElement?.before(button);
}

function followSections() {
  const links = [...document.querySelectorAll(".contents a")];
  const headings = links.map((link) => document.getElementById(link.getAttribute("href")?.slice(1) ?? ""));
  const mark = () => {
    const passed = headings.filter((heading) => heading && heading.getBoundingClientRect().top < innerHeight / 3);
    links.forEach((link, index) => (link.ariaCurrent = index === passed.length - 1 ? "location" : null));
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

function addThemeButton() {
  const root = document.documentElement;
  const button = makeButton("theme", "◐");
  button.title = button.ariaLabel = "Switch between light and dark";
  button.addEventListener("click", () => {
    const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = now === "dark" ? "light" : "dark";
  });
  document.querySelector("header")?.append(button);
}

document.querySelectorAll(".listing > pre > code").forEach(addCopyButton);
followSections();
addThemeButton();
