import { Hono } from "hono";
import { countSessions } from "@/lib/catalog/list";
import { now } from "@/lib/model/time";
import type { Services } from "@/lib/services/services";

const EVERY_PROFILE = { all_profiles: true, active_profile: "default" };

/** The fields beside `sessions` that clients of hermes-webui read. */
async function hermesListFields(services: Services, includeArchived: boolean) {
  const [cli, webui, archivedCli, archivedWebui] = await services.read((catalog) => {
    const count = (archived: boolean, sidebar_source: "cli" | "webui") =>
      countSessions(catalog, { archived, sidebar_source });
    return [count(false, "cli"), count(false, "webui"), count(true, "cli"), count(true, "webui")] as const;
  });
  return {
    sidebar_reference_sessions: [],
    cli_count: cli,
    cli_session_count: cli,
    webui_session_count: webui,
    archived_count: archivedCli + archivedWebui,
    archived_cli_count: archivedCli,
    archived_webui_count: archivedWebui,
    include_archived: includeArchived,
    ...EVERY_PROFILE,
    other_profile_count: 0,
    server_time: now(),
    server_tz: /GMT([+-]\d{4})/.exec(new Date().toTimeString())?.[1] ?? "+0000",
  };
}

export function readingRoutes(services: Services) {
  return new Hono()
    .get("/api/sessions", async (c) => {
      const query = c.req.query();
      const list = await services.list(query);
      return c.json({
        ...list,
        ...(await hermesListFields(services, /^(1|true)$/.test(query.include_archived ?? ""))),
      });
    })
    .get("/api/sessions/facets", async (c) => c.json(await services.facets()))
    .get("/api/sessions/search", async (c) => {
      const results = await services.search(c.req.query(), c.req.raw.signal);
      return c.json({ ...results, ...EVERY_PROFILE });
    })
    .get("/api/session/find", async (c) => c.json({ positions: await services.find(c.req.query(), c.req.raw.signal) }))
    .get("/api/session", async (c) => c.json({ session: await services.open(c.req.query()) }))
    .get("/api/session/message", async (c) => c.json({ message: await services.message(c.req.query()) }))
    .get("/api/session/outline", async (c) => c.json({ outline: await services.outline(c.req.query()) }))
    .get("/api/session/tree", async (c) => c.json({ sessions: await services.tree(c.req.query()) }));
}
