// Finds a notebook's solutions without the program's help, so that tests can look for them where they must not be.
const FENCE = /^(`{3,})\{([^\n]*)\}\n(.*?)^\1$/gms;

const isTeachers = (header, body) => /^solution\b|\bedition=teacher\b/.test(header) || /\| edition: teacher$/m.test(body);

/** Runs of plain words that only its solutions hold. Markdown and HTML leave those as they are. */
export function solutionPhrases(notebook) {
  const secret = [];
  const rest = notebook.replace(FENCE, (whole, _, header, body) => {
    if (!isTeachers(header, body)) return whole;
    secret.push(body);
    return "";
  });
  const phrases = secret.flatMap((body) => body.match(/[a-z][a-z ,]{28,}[a-z]/gi) ?? []);
  return phrases.filter((phrase) => !rest.includes(phrase));
}
