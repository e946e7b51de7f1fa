import { BusError } from "./errors.ts";

/** What a task is given, or gives. A string travels as `{"text": …}`, and an object as itself. */
export type Value = string | { [name: string]: unknown };

/** A [Standard Schema](https://standardschema.dev), as Zod, Valibot and ArkType make. */
export interface Schema<T> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Checked<T> | Promise<Checked<T>>;
  };
}

type Checked<T> = { readonly value: T; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export function toPayload(value: string | object): object {
  return typeof value === "string" ? { text: value } : value;
}

export function toValue(payload: Record<string, unknown>): Value {
  return typeof payload.text === "string" && Object.keys(payload).length === 1 ? payload.text : payload;
}

/** Checks a value against a schema, if there is one. A refusal names each field that does not fit. */
export async function check<T>(what: string, value: Value, schema: Schema<T> | undefined): Promise<T> {
  if (!schema) return value as T;
  let checked = await schema["~standard"].validate(value);
  if (checked.issues && typeof value === "string") {
    // An object whose only member is its text looks just like a string.
    const asObject = await schema["~standard"].validate({ text: value });
    if (!asObject.issues || asObject.issues.some((issue) => issue.path?.length)) checked = asObject;
  }
  if (checked.issues) throw new BusError("invalid", `${what} does not fit its type: ${checked.issues.map(describe).join("; ")}`);
  return checked.value;
}

function describe({ message, path = [] }: Issue): string {
  const field = path.map((part) => String(typeof part === "object" ? part.key : part)).join(".");
  return field ? `${field}: ${message}` : message;
}
