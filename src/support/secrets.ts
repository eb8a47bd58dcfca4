export const HIDDEN = "…";
const SECRET_NAME =
  /secret|passw|credential|(?:token|key|passphrase|pwd|auth|authorization|bearer|cookie|signature|(?:^|[_.-])(?:pass|pw|pat|sig|jwt))$/i;
const HARMLESS_VARIABLE =
  /^(?:CUDA_(?:VISIBLE_DEVICES|DEVICE_ORDER|DEVICE_MAX_CONNECTIONS|LAUNCH_BLOCKING|MODULE_LOADING|CACHE_DISABLE|HOME|PATH)|NVIDIA_TF32_OVERRIDE|CUBLAS_WORKSPACE_CONFIG|PYTORCH_CUDA_ALLOC_CONF|TORCH_CUDA_ARCH_LIST|\w+_NUM_THREADS|(?:LD_LIBRARY_|PYTHON)?PATH|LANG|LC_[A-Z]+|TZ)$/;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|])+/g;
const URL_ACCOUNT = /(?<=:\/\/)[^\s/]+(?=@)|(?<=:\/\/)[^\s/:@]+:(?!\d+\/)[^\s@]+(?=@)/g;
const ISSUED_TOKEN = /\b(?:gh[pousr]_|github_pat_|glpat-|hf_|sk-|xox[a-z]-|AKIA|nvapi-)(?=[\w-]*[A-Z\d])[\w-]{16,}/g;
// As in a query, a header or JSON.
const FIELD_NAME = /(?<![\w.-])([\w.-]+)["']?\s*[=:]\s*/g;
const FIELD_VALUE = /^(?:"[^"]*"|'[^']*'|(?:(?:Bearer|Basic|token) +)?[^\s&;"']+)/i;

function withoutFields(text: string): string {
  const field = [...text.matchAll(FIELD_NAME)].find(([, name = ""]) => SECRET_NAME.test(name));
  if (!field) return text;
  const end = field.index + field[0].length;
  const value = FIELD_VALUE.exec(text.slice(end))?.[0] ?? "";
  return text.slice(0, end) + (value && HIDDEN) + withoutFields(text.slice(end + value.length));
}

const withoutTokens = (text: string): string => text.replace(URL_ACCOUNT, HIDDEN).replace(ISSUED_TOKEN, HIDDEN);

/** A shell has already put the value of `$HF_TOKEN` in its place, so only the environment can tell what it is. */
function withoutKnownValues(text: string): string {
  return Object.entries(process.env).reduce(
    (result, [name, value = ""]) =>
      SECRET_NAME.test(name) && /^[^/].{7}/.test(value) ? result.replaceAll(value, HIDDEN) : result,
    withoutTokens(text),
  );
}

function wordWithoutSecrets(word: string, before: string[]): string {
  const previous = before.at(-1) ?? "";
  const isValueOf = (flag: RegExp): boolean => flag.test(previous) && !word.startsWith("--");
  if (isValueOf(/^-[\w.-]+$|^bearer$/i) && SECRET_NAME.test(previous.replace(/^-+/, ""))) return HIDDEN;
  if (isValueOf(/^(?:-u|--user)$/) && word.includes(":")) return HIDDEN;
  const [, quote, quoted] = /^(["'])(.*)\1$/s.exec(word) ?? [];
  if (quoted !== undefined) return quote + wordWithoutSecrets(quoted, before) + quote;
  const [, name, value = ""] = /^([\w.-]+)=(.+)$/s.exec(word) ?? [];
  const isScript = /\s/.test(word) && /^-[a-z]*c$/.test(previous);
  if (name === undefined || isScript)
    return /[\s;&|]/.test(word) && !/^\S*["']/.test(word) ? lineWithoutSecrets(word) : withoutFields(word);
  const setter = before.findLast((other) => !/^-|=/.test(other)) ?? "";
  const isVariable =
    /^[A-Z_][A-Z\d_]+$/.test(name) || (/^\w+$/.test(name) && /(?:^|\/)(?:env|export|sudo)$/.test(setter));
  const isHidden = SECRET_NAME.test(name.replace(/^-+/, "")) || (isVariable && !HARMLESS_VARIABLE.test(name));
  return `${name}=${isHidden ? HIDDEN : wordWithoutSecrets(value, [name])}`;
}

/** Hides the values of secret options and of all environment variables but harmless ones, and accounts in URLs. */
export function withoutSecrets(words: string[]): string[] {
  return words.map((word, at) => wordWithoutSecrets(withoutKnownValues(word), words.slice(0, at)));
}

/** The same for a command that is one text, whose other characters stay as they are. */
export function lineWithoutSecrets(line: string): string {
  const text = withoutFields(withoutKnownValues(line));
  const before: string[] = [];
  return text.replace(SHELL_WORD, (word) => {
    // A word that is the whole text cannot be split any further.
    const cleaned = word === text && /\s/.test(word) ? word : wordWithoutSecrets(word, before);
    before.push(word);
    return cleaned;
  });
}

const NAMED_STRING = /(?<![\w.-])([\w.-]+)((?:["']|\[\w*\])?\s*(?:[=:,]|[=!]=)\s*\w?)("[^"]*"|'[^']{2,}')/g;

/** The same for a line of source that is about to be stored. */
export function codeWithoutSecrets(line: string): string {
  return quotableCode(withoutKnownValues(line));
}

/**
 * Hides what the line itself marks as a secret, so it is the same whoever builds the page.
 * `key = keys[i]` is code, so only strings and comments can hold one.
 */
export function quotableCode(line: string): string {
  return withoutTokens(line)
    .replace(NAMED_STRING, (whole, name, between) => (SECRET_NAME.test(name) ? `${name}${between}"${HIDDEN}"` : whole))
    .replace(/"[^"]*"|(?:\/\/|\/\*|# ).*/g, withoutFields);
}
