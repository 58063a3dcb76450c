import { Hono } from "hono";
import type { Services } from "@/lib/services/services";

export function changeRoutes(_services: Services) {
  return new Hono();
}
