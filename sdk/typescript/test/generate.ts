// Prints the wire types of a running bus, which are kept in src/openapi.ts.
import openapiTS, { astToString, type OpenAPI3 } from "openapi-typescript";
import { serve } from "./serve.ts";

const server = await serve();
try {
  const api = (await (await fetch(`${server.url}/openapi.json`)).json()) as OpenAPI3;
  // Of the routes, only the parameters of a query are used.
  const paths = { "/facts": { get: (api.paths as Record<string, { get: object }>)["/facts"]?.get } };
  const types = astToString(await openapiTS({ ...api, paths } as OpenAPI3, { defaultNonNullable: false }));
  process.stdout.write(`// Generated from /openapi.json by \`make types\`. Do not edit.\n\n${types}`);
} finally {
  await server.stop();
}
