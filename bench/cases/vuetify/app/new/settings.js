import { api, notify } from './shared.js';

export default {
  data: () => ({ settings: null }),
  async created() {
    this.settings = await api('settings');
  },
  methods: {
    drop(address) {
      this.settings.recipients = this.settings.recipients.filter((other) => other !== address);
    },
    async save() {
      await api('settings', 'PUT', this.settings);
      notify('Settings saved');
    },
  },
  template: `
    <v-card v-if="settings" class="pa-4">
      <v-row>
        <v-col cols="7">
          <v-text-field v-model="settings.shop" label="Shop name" />
          <v-switch :input-value="settings.alerts" inset label="Alert me when stock is low" @input="settings.alerts = $event" />
          <div class="text-subtitle-1">Weekly report goes to</div>
          <div class="recipients mb-4">
            <v-chip v-for="address in settings.recipients" :key="address" close class="mr-2" @click:close="drop(address)">{{ address }}</v-chip>
          </div>
          <v-btn color="primary" @click="save">Save settings</v-btn>
        </v-col>
        <v-col cols="5">
          <div class="text-subtitle-1">Next stocktake</div>
          <v-date-picker v-model="settings.stocktake" :show-current="false" />
        </v-col>
      </v-row>
    </v-card>`,
};
