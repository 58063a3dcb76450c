import { Monitor, Moon, Sun } from "lucide-react";
import { IconButton } from "@/components/ui/icon-button";
import { Menu } from "@/components/ui/menu";
import { usePreferences } from "./preferences-provider";

export const THEMES = [
  { theme: "system", label: "System", icon: Monitor },
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
] as const;

export function ThemeMenu() {
  const [preferences, update] = usePreferences();
  const current = THEMES.find(({ theme }) => theme === preferences.theme) ?? THEMES[0];
  const items = THEMES.map(({ theme, label, icon }) => ({
    label,
    icon,
    checked: theme === current.theme,
    onSelect: () => update({ theme }),
  }));
  return (
    <Menu label="Theme" groups={[items]}>
      {(trigger) => <IconButton icon={current.icon} label="Theme" {...trigger} />}
    </Menu>
  );
}
